#define UNITY_LIGHTING_COORDS(first, second) float4 _ShadowCoord : TEXCOORD##second;
#define UNITY_TRANSFER_LIGHTING(output, uv) output._ShadowCoord = v.vertex;
#define UNITY_LIGHT_ATTENUATION(name, input, position) float name = input._ShadowCoord.w;
