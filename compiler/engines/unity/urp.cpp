// The Universal Render Pipeline's passes, lights and scene textures.
#include "compiler/engines/unity/unity.hpp"

namespace raygraph::unity {
namespace {

constexpr std::string_view urp_includes = R"(#define _SPECULAR_SETUP 1
!solid #define _SURFACE_TYPE_TRANSPARENT 1
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"
!solid #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/DeclareDepthTexture.hlsl"
?water #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/DeclareOpaqueTexture.hlsl"
?water SamplerState raygraph_linear_clamp_sampler;
#define RAYGRAPH_WORLD_TO_OBJECT UNITY_MATRIX_I_M
#define RAYGRAPH_SCREEN_SIZE _ScaledScreenParams.xy

!solid // Forward+ has one list of the visible lights; Forward has a list for each object.
!solid #if defined(_FORWARD_PLUS) || defined(_CLUSTER_LIGHT_LOOP)
!solid #define RAYGRAPH_MORE_LIGHTS int(URP_FP_DIRECTIONAL_LIGHTS_COUNT + URP_FP_PROBES_BEGIN)
!solid #define RAYGRAPH_LIGHT_SLOT(index) (index - 1)
!solid #else
!solid #define RAYGRAPH_MORE_LIGHTS GetAdditionalLightsCount()
!solid #define RAYGRAPH_LIGHT_SLOT(index) GetPerObjectLightIndex(uint(index - 1))
!solid #endif
)";

constexpr std::string_view urp_solid_passes = R"(
Pass
{
Name "Forward"
Tags { "LightMode" = "UniversalForwardOnly" }
${program}
#pragma multi_compile_fog
?lit #pragma multi_compile _ _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE _MAIN_LIGHT_SHADOWS_SCREEN
?lit #pragma multi_compile _ _ADDITIONAL_LIGHTS_VERTEX _ADDITIONAL_LIGHTS
?lit #pragma multi_compile _ _LIGHT_LAYERS
?lit #pragma multi_compile_fragment _ _ADDITIONAL_LIGHT_SHADOWS
?lit #pragma multi_compile_fragment _ _SHADOWS_SOFT _SHADOWS_SOFT_LOW _SHADOWS_SOFT_MEDIUM _SHADOWS_SOFT_HIGH
?lit #pragma multi_compile_fragment _ _REFLECTION_PROBE_BLENDING
?lit #pragma multi_compile_fragment _ _REFLECTION_PROBE_BOX_PROJECTION
?lit #pragma multi_compile_fragment _ _SCREEN_SPACE_OCCLUSION
?lit #pragma multi_compile_fragment _ _LIGHT_COOKIES
?lit #pragma instancing_options renderinglayer
?lit #if UNITY_VERSION >= 60010000
?lit #pragma multi_compile _ _CLUSTER_LIGHT_LOOP
?lit #pragma multi_compile_fragment _ _REFLECTION_PROBE_ATLAS
?lit #else
?lit #pragma multi_compile _ _FORWARD_PLUS
?lit #endif

float4 Fragment(RaygraphPixel input, out float depth : SV_Depth) : SV_Target
{
    RAYGRAPH_SETUP(input);
    rg_Solid hit = RaygraphHit(input, RaygraphView(true), depth);
    float4 place = mul(UNITY_MATRIX_VP, float4(hit.position, 1.0));
!lit     float3 color = RaygraphEncode(hit.emission);
?lit     InputData where = (InputData)0;
?lit     where.positionWS = hit.position;
?lit     where.positionCS = input.pos;
?lit     where.normalWS = hit.normal;
?lit     where.viewDirectionWS = GetWorldSpaceNormalizeViewDir(hit.position);
?lit #ifdef _MAIN_LIGHT_SHADOWS_SCREEN
?lit     where.shadowCoord = ComputeScreenPos(place);
?lit #else
?lit     where.shadowCoord = TransformWorldToShadowCoord(hit.position);
?lit #endif
?lit     where.vertexLighting = VertexLighting(hit.position, hit.normal);
?lit     where.bakedGI = SampleSH(hit.normal);
?lit     where.normalizedScreenSpaceUV = GetNormalizedScreenSpaceUV(input.pos);
?lit     where.shadowMask = 1.0;
?lit     SurfaceData surface = (SurfaceData)0;
?lit     surface.albedo = RaygraphEncode(hit.albedo * (1.0 - hit.metallic));
?lit     surface.specular = RaygraphSpecular(hit);
?lit     surface.smoothness = 1.0 - hit.roughness;
?lit     surface.emission = RaygraphEncode(hit.emission);
?lit     surface.occlusion = hit.occlusion;
?lit     surface.alpha = 1.0;
?lit     float3 color = UniversalFragmentPBR(where, surface).rgb;
    return float4(MixFog(color, ComputeFogFactor(place.z)), 1.0);
}
ENDHLSL
}

Pass
{
Name "ShadowCaster"
Tags { "LightMode" = "ShadowCaster" }
ColorMask 0
${program}
#pragma multi_compile _ _CASTING_PUNCTUAL_LIGHT_SHADOW
float3 _LightDirection;
float3 _LightPosition;

float4 Fragment(RaygraphPixel input, out float depth : SV_Depth) : SV_Target
{
    RAYGRAPH_SETUP(input);
#ifdef _CASTING_PUNCTUAL_LIGHT_SHADOW
    rg_View view = RaygraphView(true);
    rg_Solid hit = RaygraphHit(input, view, depth);
    float3 toLight = normalize(_LightPosition - hit.position);
#else
    rg_View view = RaygraphView(false);
    rg_Solid hit = RaygraphHit(input, view, depth);
    float3 toLight = _LightDirection;
#endif
    depth = saturate(rg_buffer_depth(view, RaygraphInset(hit, toLight, -_ShadowBias.y) + toLight * _ShadowBias.x));
    return 0.0;
}
ENDHLSL
}

Pass
{
Name "DepthOnly"
Tags { "LightMode" = "DepthOnly" }
ColorMask R
${program}
float4 Fragment(RaygraphPixel input, out float depth : SV_Depth) : SV_Target
{
    RAYGRAPH_SETUP(input);
    RaygraphHit(input, RaygraphView(true), depth);
    return depth;
}
ENDHLSL
}

Pass
{
Name "DepthNormalsOnly"
Tags { "LightMode" = "DepthNormalsOnly" }
${program}
#pragma multi_compile_fragment _ _GBUFFER_NORMALS_OCT

float4 Fragment(RaygraphPixel input, out float depth : SV_Depth) : SV_Target
{
    RAYGRAPH_SETUP(input);
    float3 normal = RaygraphHit(input, RaygraphView(true), depth).normal;
#ifdef _GBUFFER_NORMALS_OCT
    normal = PackFloat2To888(saturate(PackNormalOctQuadEncode(normal) * 0.5 + 0.5));
#endif
    return float4(normal, 0.0);
}
ENDHLSL
}

Pass
{
Name "MotionVectors"
Tags { "LightMode" = "MotionVectors" }
ColorMask RG
${program}
float4 Fragment(RaygraphPixel input, out float depth : SV_Depth) : SV_Target
{
    RAYGRAPH_SETUP(input);
    rg_Solid hit = RaygraphHit(input, RaygraphView(true), depth);
    depth = RaygraphFarther(depth, unity_MotionVectorsParams.z);
    if (unity_MotionVectorsParams.y == 0.0) return 0.0;
    return RaygraphMotion(hit, _NonJitteredViewProjMatrix, _PrevViewProjMatrix, UNITY_PREV_MATRIX_M);
}
ENDHLSL
}
)";

constexpr std::string_view urp_effect_setup = R"(Tags { "LightMode" = "UniversalForwardOnly" }
${program}
?lit #pragma multi_compile _ _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE _MAIN_LIGHT_SHADOWS_SCREEN
?lit #pragma multi_compile _ _ADDITIONAL_LIGHTS_VERTEX _ADDITIONAL_LIGHTS
?lit #pragma multi_compile_fragment _ _ADDITIONAL_LIGHT_SHADOWS
?lit #if UNITY_VERSION >= 60010000
?lit #pragma multi_compile _ _CLUSTER_LIGHT_LOOP
?lit #else
?lit #pragma multi_compile _ _FORWARD_PLUS
?lit #endif
)";

// A cone's falloff is `saturate(cosine * z + w)`, and z is 0 where there is no cone.
constexpr std::string_view urp_light_hook = R"(rg_Light light = (rg_Light)0;
light.color = RaygraphDecode(_MainLightColor.rgb);
light.direction = -_MainLightPosition.xyz;
light.outer = -3.0;
light.inner = -2.0;
light.casts_shadow = true;
if (index > 0)
{
    int slot = RAYGRAPH_LIGHT_SLOT(index);
    float4 place = _AdditionalLightsPosition[slot];
    float4 falloff = _AdditionalLightsAttenuation[slot];
    light.color = RaygraphDecode(_AdditionalLightsColor[slot].rgb);
    light.is_local = place.w > 0.5;
    light.position = place.xyz;
    light.direction = light.is_local ? -_AdditionalLightsSpotDir[slot].xyz : -place.xyz;
    light.range = light.is_local ? rsqrt(max(falloff.x, 1e-12)) : 0.0;
    light.decay = 2.0;
    if (falloff.z > 0.0)
    {
        light.outer = -falloff.w / falloff.z;
        light.inner = light.outer + 1.0 / falloff.z;
    }
}
return light;)";

constexpr std::string_view urp_shadow_hook = R"(float lit = 1.0;
[branch] if (index == 0)
{
    lit = lerp(MainLightRealtimeShadow(TransformWorldToShadowCoord(position)), 1.0, GetMainLightShadowFade(position));
}
else
{
    int slot = RAYGRAPH_LIGHT_SLOT(index);
    lit = AdditionalLightRealtimeShadow(slot, position, SafeNormalize(_AdditionalLightsPosition[slot].xyz - position));
}
return lit;)";

Hooks urp_hooks() {
  return {
      {"rg_host_scene_depth",
       "return LoadSceneDepth(uint2(clamp(RaygraphScreenUv(clip) * RAYGRAPH_SCREEN_SIZE, 0.0, RAYGRAPH_SCREEN_SIZE - "
       "1.0)));"},
      {"rg_host_scene_color",
       "float2 uv = UnityStereoTransformScreenSpaceTex(RaygraphScreenUv(clip));\n"
       "return RaygraphDecode(SAMPLE_TEXTURE2D_X_LOD(_CameraOpaqueTexture, raygraph_linear_clamp_sampler, uv, "
       "0).rgb);"},
      {"rg_host_light_count", "return 1 + RAYGRAPH_MORE_LIGHTS;"},
      {"rg_host_light", std::string(urp_light_hook)},
      {"rg_host_shadow", std::string(urp_shadow_hook)},
      {"rg_host_sky", "return RaygraphDecode(SampleSH(normal));"},
  };
}

}  // namespace

const Pipeline urp{"urp", "Urp", true, urp_includes, urp_solid_passes, urp_effect_setup, urp_hooks};

}  // namespace raygraph::unity
