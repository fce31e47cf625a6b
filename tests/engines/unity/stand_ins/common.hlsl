// Stand-ins for what both pipelines declare. They keep Unity's names and conventions, and light by Lambert's law.
#ifdef SHADER_API_GLCORE
#define UNITY_NEAR_CLIP_VALUE (-1.0)
#else
#define UNITY_REVERSED_Z 1
#define UNITY_NEAR_CLIP_VALUE (1.0)
#define UNITY_UV_STARTS_AT_TOP 1
#endif
#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };

float4x4 unity_ObjectToWorld, unity_WorldToObject, unity_MatrixVP, glstate_matrix_projection;
float4 _Time, _ProjectionParams, _ScreenParams;
float3 _WorldSpaceCameraPos, stand_in_sky;
#define UNITY_MATRIX_M unity_ObjectToWorld
#define UNITY_MATRIX_P glstate_matrix_projection

#ifdef STEREO_INSTANCING_ON
#define UNITY_STEREO_INSTANCING_ENABLED
#define USING_STEREO_MATRICES
float4x4 unity_StereoMatrixVP[2];
uint stand_in_first_eye;
static uint unity_StereoEyeIndex;
#define UNITY_MATRIX_VP unity_StereoMatrixVP[unity_StereoEyeIndex]
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_VERTEX_OUTPUT_STEREO uint eye : EYE;
#define UNITY_SETUP_INSTANCE_ID(input)
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output) output.eye = unity_StereoEyeIndex = stand_in_first_eye
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input) unity_StereoEyeIndex = input.eye
#else
#define UNITY_MATRIX_VP unity_MatrixVP
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_SETUP_INSTANCE_ID(input)
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)
#endif
#define UNITY_TRANSFER_INSTANCE_ID(input, output)

float2 UnityStereoTransformScreenSpaceTex(float2 uv) { return uv; }
