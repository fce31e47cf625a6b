// The built-in render pipeline's passes, lights and scene textures.
#include "compiler/engines/unity/unity.hpp"

namespace raygraph::unity {
namespace {

// This pipeline gives a transparent pass one light and no shadow map, so the component supplies both.
constexpr std::string_view builtin_includes = R"(#include "UnityCG.cginc"
#include "Lighting.cginc"
?solid #include "UnityPBSLighting.cginc"
?solid #include "AutoLight.cginc"
#define RAYGRAPH_WORLD_TO_OBJECT unity_WorldToObject
#define RAYGRAPH_SCREEN_SIZE _ScreenParams.xy
!solid #if defined(UNITY_STEREO_INSTANCING_ENABLED) || defined(UNITY_STEREO_MULTIVIEW_ENABLED)
!solid #define RAYGRAPH_SCREEN_TEXTURE Texture2DArray<float4>
!solid #define RAYGRAPH_READ(map, uv) map.SampleLevel(sampler##map, float3(uv, unity_StereoEyeIndex), 0)
!solid #else
!solid #define RAYGRAPH_SCREEN_TEXTURE Texture2D<float4>
!solid #define RAYGRAPH_READ(map, uv) map.SampleLevel(sampler##map, UnityStereoTransformScreenSpaceTex(uv), 0)
!solid #endif
!solid RAYGRAPH_SCREEN_TEXTURE _CameraDepthTexture;
!solid SamplerState sampler_CameraDepthTexture;
?water RAYGRAPH_SCREEN_TEXTURE _GrabTexture;
?water SamplerState sampler_GrabTexture;
!solid float4 _RaygraphLighting; // The count of lights; the atlas's side in tiles; a tile's side in texels.
!solid float4 _RaygraphLightColor[${max_lights}]; // w: the first shadow tile, or -1.
!solid float4 _RaygraphLightPlace[${max_lights}]; // w: the range, or 0 for a directional light.
!solid float4 _RaygraphLightWay[${max_lights}];
!solid float4 _RaygraphLightCone[${max_lights}]; // The outer and inner cosines; the shadow's strength.
!solid float4x4 _RaygraphWorldToTile[${max_tiles}]; // To OpenGL's clip space.
!solid Texture2D<float4> _RaygraphShadowAtlas;
)";

constexpr std::string_view builtin_solid_passes = R"(
CGINCLUDE
struct RaygraphLit
{
    float4 pos : SV_POSITION;
    UNITY_LIGHTING_COORDS(0, 1)
};

float3 RaygraphLight(rg_Solid hit, float4 place, bool isBase)
{
    // Unity's macros read a vertex called v.
    RaygraphCorner v = (RaygraphCorner)0;
    v.vertex = float4(hit.object_position, 1.0);
    RaygraphLit lit = (RaygraphLit)0;
    lit.pos = place;
    UNITY_TRANSFER_LIGHTING(lit, float2(0.0, 0.0));
    UNITY_LIGHT_ATTENUATION(attenuation, lit, hit.position)
    SurfaceOutputStandardSpecular surface = (SurfaceOutputStandardSpecular)0;
    surface.Albedo = RaygraphEncode(hit.albedo * (1.0 - hit.metallic));
    surface.Specular = RaygraphSpecular(hit);
    surface.Normal = hit.normal;
    surface.Smoothness = 1.0 - hit.roughness;
    surface.Occlusion = hit.occlusion;
    surface.Alpha = 1.0;
    UnityGIInput around = (UnityGIInput)0;
    around.light.color = _LightColor0.rgb;
    around.light.dir = normalize(UnityWorldSpaceLightDir(hit.position) + 1e-12);
    around.worldPos = hit.position;
    around.worldViewDir = normalize(UnityWorldSpaceViewDir(hit.position));
    around.atten = attenuation;
    around.probeHDR[0] = unity_SpecCube0_HDR;
    around.probeHDR[1] = unity_SpecCube1_HDR;
#if defined(UNITY_SPECCUBE_BLENDING) || defined(UNITY_SPECCUBE_BOX_PROJECTION)
    around.boxMin[0] = unity_SpecCube0_BoxMin;
#endif
#ifdef UNITY_SPECCUBE_BOX_PROJECTION
    around.boxMax[0] = unity_SpecCube0_BoxMax;
    around.probePosition[0] = unity_SpecCube0_ProbePosition;
    around.boxMin[1] = unity_SpecCube1_BoxMin;
    around.boxMax[1] = unity_SpecCube1_BoxMax;
    around.probePosition[1] = unity_SpecCube1_ProbePosition;
#endif
    UnityGI light = (UnityGI)0;
    light.light = around.light;
    light.light.color *= attenuation;
    if (isBase)
    {
        LightingStandardSpecular_GI(surface, around, light);
        // Unity leaves part of the ambient light to the vertex stage, which sees only the cage.
        light.indirect.diffuse = hit.occlusion * max(ShadeSH9(float4(hit.normal, 1.0)), 0.0);
    }
    return LightingStandardSpecular(surface, around.worldViewDir, light).rgb;
}

float4 RaygraphForward(RaygraphPixel input, bool isBase, out float depth)
{
    rg_Solid hit = RaygraphHit(input, RaygraphView(true), depth);
    float4 place = mul(UNITY_MATRIX_VP, float4(hit.position, 1.0));
    float3 color = isBase ? RaygraphEncode(hit.emission) : 0.0;
?lit     color += RaygraphLight(hit, place, isBase);
#if defined(FOG_LINEAR) || defined(FOG_EXP) || defined(FOG_EXP2)
    UNITY_CALC_FOG_FACTOR(place.z);
    color = lerp(isBase ? unity_FogColor.rgb : 0.0, color, saturate(unityFogFactor));
#endif
    return float4(color, 1.0);
}
ENDCG

Pass
{
Name "Forward"
Tags { "LightMode" = "ForwardBase" }
${program}
#pragma multi_compile_fog
?lit #pragma multi_compile_fwdbase nolightmap nodirlightmap nodynlightmap novertexlight

float4 Fragment(RaygraphPixel input, out float depth : SV_Depth) : SV_Target
{
    RAYGRAPH_SETUP(input);
    return RaygraphForward(input, true, depth);
}
ENDCG
}

?lit Pass
?lit {
?lit Name "ForwardAdd"
?lit Tags { "LightMode" = "ForwardAdd" }
?lit Blend One One, Zero One
?lit ZWrite Off
?lit ${program}
?lit #pragma multi_compile_fog
?lit #pragma multi_compile_fwdadd_fullshadows

?lit float4 Fragment(RaygraphPixel input, out float depth : SV_Depth) : SV_Target
?lit {
?lit     RAYGRAPH_SETUP(input);
?lit     return RaygraphForward(input, false, depth);
?lit }
?lit ENDCG
?lit }

// This also draws the camera's depth texture, with no bias.
Pass
{
Name "ShadowCaster"
Tags { "LightMode" = "ShadowCaster" }
${program}
#pragma multi_compile_shadowcaster

float4 Fragment(RaygraphPixel input, out float depth : SV_Depth) : SV_Target
{
    RAYGRAPH_SETUP(input);
    rg_View view = RaygraphView(unity_LightShadowBias.y == 0.0 || UNITY_MATRIX_P[3][3] == 0.0);
    rg_Solid hit = RaygraphHit(input, view, depth);
#if defined(SHADOWS_CUBE) && !defined(SHADOWS_CUBE_IN_DEPTH_TEX)
    float reach = distance(hit.position, _LightPositionRange.xyz) + unity_LightShadowBias.x;
    return UnityEncodeCubeShadowDepth(reach * _LightPositionRange.w);
#else
    float3 position = hit.position;
    if (unity_LightShadowBias.z != 0.0)
    {
        float3 toLight = normalize(UnityWorldSpaceLightDir(position));
        position = RaygraphInset(hit, toLight, unity_LightShadowBias.z * length(cross(hit.normal, toLight)));
    }
    float4 place = UnityApplyLinearShadowBias(mul(UNITY_MATRIX_VP, float4(position, 1.0)));
    float lowest = min(view.depths.x, view.depths.y);
    if (any(unity_LightShadowBias.xyz)) depth = saturate((place.z / place.w - lowest) / (1.0 - lowest));
    return 0.0;
#endif
}
ENDCG
}

Pass
{
Name "MotionVectors"
Tags { "LightMode" = "MotionVectors" }
ZWrite Off
${program}
#ifdef USING_STEREO_MATRICES
float4x4 _StereoNonJitteredVP[2];
float4x4 _StereoPreviousVP[2];
#define _NonJitteredVP _StereoNonJitteredVP[unity_StereoEyeIndex]
#define _PreviousVP _StereoPreviousVP[unity_StereoEyeIndex]
#else
float4x4 _NonJitteredVP;
float4x4 _PreviousVP;
#endif
float4x4 _PreviousM;
bool _ForceNoMotion;
float _MotionVectorDepthBias;

float4 Fragment(RaygraphPixel input, out float depth : SV_Depth) : SV_Target
{
    RAYGRAPH_SETUP(input);
    rg_Solid hit = RaygraphHit(input, RaygraphView(true), depth);
    depth = RaygraphFarther(depth, _MotionVectorDepthBias);
    if (_ForceNoMotion) return 0.0;
    return RaygraphMotion(hit, _NonJitteredVP, _PreviousVP, _PreviousM);
}
ENDCG
}
)";

constexpr std::string_view builtin_effect_setup = R"(Tags { "LightMode" = "ForwardBase" }
${program}
#pragma multi_compile_fwdbase nolightmap nodirlightmap nodynlightmap novertexlight noshadow
)";

// Unity's falloff, 1 / (1 + 25 x^2) at a share x of the range, is near 0.09 / x over most of it.
constexpr std::string_view builtin_light_hook = R"(rg_Light light = (rg_Light)0;
light.color = RaygraphDecode(_LightColor0.rgb);
light.direction = any(_WorldSpaceLightPos0.xyz) ? -_WorldSpaceLightPos0.xyz : float3(0.0, -1.0, 0.0);
light.outer = -3.0;
light.inner = -2.0;
if (_RaygraphLighting.x > 0.0)
{
    light.range = _RaygraphLightPlace[index].w;
    light.is_local = light.range > 0.0;
    light.color = _RaygraphLightColor[index].rgb * (light.is_local ? 0.09 * light.range : 1.0);
    light.position = _RaygraphLightPlace[index].xyz;
    light.direction = _RaygraphLightWay[index].xyz;
    light.decay = 1.0;
    light.outer = _RaygraphLightCone[index].x;
    light.inner = _RaygraphLightCone[index].y;
    light.casts_shadow = _RaygraphLightColor[index].w >= 0.0;
}
return light;)";

constexpr std::string_view builtin_shadow_hook = R"(float tile = _RaygraphLightColor[index].w;
if (_RaygraphLighting.x == 0.0 || tile < 0.0) return 1.0;
bool isLocal = _RaygraphLightPlace[index].w > 0.0;
float3 away = position - _RaygraphLightPlace[index].xyz;
if (isLocal && _RaygraphLightCone[index].x < -1.0)
{
    // A point light has six tiles: +x, -x, +y, -y, +z, -z.
    float3 size = abs(away);
    int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    tile += 2 * axis + (away[axis] < 0.0 ? 1 : 0);
}
float3 bias = isLocal ? away * (8.0 / _RaygraphLighting.z) : _RaygraphLightWay[index].xyz * _RaygraphLightWay[index].w;
float4 place = mul(_RaygraphWorldToTile[int(tile)], float4(position - bias, 1.0));
if (any(abs(place.xyz) >= place.w)) return 1.0;
float3 within = 0.5 + 0.5 * place.xyz / place.w;
float row = floor((tile + 0.5) / _RaygraphLighting.y);
float2 texel = (float2(tile - row * _RaygraphLighting.y, row) + within.xy) * _RaygraphLighting.z;
float nearest = _RaygraphShadowAtlas.Load(int3(texel, 0)).r;
#if UNITY_REVERSED_Z
nearest = 1.0 - nearest;
#endif
return within.z > nearest ? 1.0 - _RaygraphLightCone[index].z : 1.0;)";

Hooks builtin_hooks() {
  return {
      {"rg_host_scene_depth", "return RAYGRAPH_READ(_CameraDepthTexture, RaygraphScreenUv(clip)).r;"},
      {"rg_host_scene_color",
       "float2 uv = 0.5 + 0.5 * clip;\n#if UNITY_UV_STARTS_AT_TOP\nuv.y = 1.0 - uv.y;\n#endif\n"
       "return RaygraphDecode(RAYGRAPH_READ(_GrabTexture, uv).rgb);"},
      {"rg_host_light_count", "return max(int(_RaygraphLighting.x), 1);"},
      {"rg_host_light", std::string(builtin_light_hook)},
      {"rg_host_shadow", std::string(builtin_shadow_hook)},
      {"rg_host_sky", "return RaygraphDecode(max(ShadeSH9(float4(normal, 1.0)), 0.0));"},
  };
}

}  // namespace

const Pipeline builtin{"builtin",    "Builtin", false, builtin_includes, builtin_solid_passes, builtin_effect_setup,
                       builtin_hooks};

}  // namespace raygraph::unity
