// The HLSL that binds Unreal's names to the core. `${p}` is the core's prefix, and `${arguments}` what exports take.
#pragma once

#include <string_view>

namespace raygraph::unreal {

/// Positions from pins are camera-relative. `anchor` is where the core's world has its origin among them.
inline constexpr std::string_view setup_text = R"(${p}Host host;
host.anchor = ${anchor};
${members}${p}Inputs inputs = (${p}Inputs)0;
inputs.time = EngineTime * TimeScale + TimeOffset;
?effects inputs.frame_number = View.StateFrameIndexMod8;
${knobs}float3 origin = ObjectOrigin - host.anchor;
float3x3 back = transpose(float3x3(cross(ObjectY, ObjectZ), cross(ObjectZ, ObjectX), cross(ObjectX, ObjectY)));
float volume = dot(ObjectX, cross(ObjectY, ObjectZ));
back /= abs(volume) > 1e-30 ? volume : 1e-30;
inputs.object_to_world = float4x4(ObjectX, 0, ObjectY, 0, ObjectZ, 0, origin, 1);
inputs.world_to_object = float4x4(back[0], 0, back[1], 0, back[2], 0, -mul(origin, back), 1);
!function float4x4 shift = float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, host.anchor, 1);
!function ${p}View view;
!function view.world_to_clip = mul(shift, ResolvedView.TranslatedWorldToClip);
!function view.depths = float2(1, 0);
!function view.clips_near = true;
)";

inline constexpr std::string_view solid_text = R"(if (ShadowPass > 0.5)
{
    // A shadow pass tells a material only which way the light faces. This view along it is as wide as the cage.
    float3 sides = GetPrimitiveData(Parameters).LocalObjectBoundsMax;
    sides -= GetPrimitiveData(Parameters).LocalObjectBoundsMin;
    float zoom = 2 / max(length(mul(sides, float3x3(ObjectX, ObjectY, ObjectZ))), 1e-6);
    float4x4 along = float4x4(zoom, 0, 0, 0, 0, zoom, 0, 0, 0, 0, -1e-7, 0, 0, 0, 0.5, 1);
    view.world_to_clip = mul(mul(shift, ResolvedView.TranslatedWorldToView), along);
    view.clips_near = false;
}
${p}Solid solid = host.${p}solid(${arguments}, view, GetTranslatedWorldPosition(Parameters) - host.anchor);
BaseColor = solid.albedo;
Metallic = solid.metallic;
Specular = solid.specular;
Roughness = solid.roughness;
EmissiveColor = solid.emission;
Normal = solid.is_hit ? solid.normal : float3(0, 0, 1);
AmbientOcclusion = solid.occlusion;
// Unreal writes z / (w + offset). Its depth and base passes must round this alike.
float depth = max(host.${p}buffer_depth(view, solid.position), 1e-12);
precise float offset = Parameters.ScreenPosition.z / depth - Parameters.ScreenPosition.w;
PixelDepthOffset = solid.is_hit && ShadowPass < 0.5 ? max(offset, 0.0) : 0.0;
return solid.is_hit ? 1.0 : 0.0;
)";

/// Every effect gives what it adds, and in `Through` what it lets through.
inline constexpr std::string_view effect_text = R"(Through = 1;
// A cage draws its far side only, so that the camera may enter it.
if (Side > 0) return 0;
float2 uv = GetViewportUV(Parameters);
float3 on_ray = host.${p}screen_point(view, float2(2 * uv.x - 1, 1 - 2 * uv.y));
!media float2 pixel_size = 2 * View.ViewSizeAndInvSize.zw;
?media float4 color = host.${p}media_pixel(${arguments}, view, on_ray, Parameters.SvPosition.xy);
?water float4 color = host.${p}water_pixel(${arguments}, view, on_ray, pixel_size);
?water color = color.a > 0 ? float4(color.rgb, 1) : float4(0, 0, 0, 0);
!caustics Through = 1 - color.a;
!caustics return color.rgb;
?caustics Through = host.${p}caustics_pixel(${arguments}, view, on_ray, pixel_size);
?caustics return 0;
)";

inline constexpr std::string_view function_text = R"(float3 here = GetTranslatedWorldPosition(Parameters);
float ahead = mul(float4(here, 1), ResolvedView.TranslatedWorldToView).z;
bool is_orthographic = ResolvedView.ViewToClip[3][3] >= 1;
float3 way = is_orthographic ? ResolvedView.ViewForward : (here - ResolvedView.TranslatedWorldCameraOrigin) / ahead;
return host.${p}caustics_at(${arguments}, here + way * (Depth - ahead) - host.anchor, normalize(FloorNormal));
)";

inline constexpr std::string_view cage_text = R"(float3 low = GetPrimitiveData(Parameters).LocalObjectBoundsMin;
float3 high = GetPrimitiveData(Parameters).LocalObjectBoundsMax;
float3x3 axes = float3x3(ObjectX, ObjectY, ObjectZ);
float3 centre = ObjectOrigin + mul(0.5 * (low + high), axes);
float3 reach = 0.5 * (high - low);
float3 spoke = GetTranslatedWorldPosition(Parameters) - centre;
float3 forward = ResolvedView.ViewForward;
// Shadow maps ignore the depth offset. Turned inside out, the cage draws its far side, which shades no part of the hit.
if (ShadowPass > 0.5) return -2 * spoke - ShadowLift * forward;

float4 middle = mul(float4(0, 0, 0.99999, 1), ResolvedView.ClipToTranslatedWorld);
float4 corner = mul(float4(1, 1, 0.99999, 1), ResolvedView.ClipToTranslatedWorld);
float3 screen = middle.xyz / middle.w + 0.1 * forward;
float radius = 1.1 * length(corner.xyz / corner.w - middle.xyz / middle.w) + 0.1;
float3 scale = max(float3(length(ObjectX), length(ObjectY), length(ObjectZ)), 1e-9);
float3 sides = reach * scale;
float thinnest = min(sides.x, min(sides.y, sides.z));
bool crosses_plane = abs(dot(screen - centre, forward)) <= dot(abs(mul(axes, forward)), reach) + 0.2;
bool is_close = all(abs(mul(axes, screen - centre)) / scale <= sides + radius);
// A flat cage is a portal, which nothing enters.
if (!crosses_plane || !is_close || thinnest < 0.01) return 0;

// The near plane would cut the front away. So the cage is pressed flat just beyond it, and spread over the view.
return screen - centre - spoke + (spoke - dot(spoke, forward) * forward) * (4 * radius / thinnest);
)";

inline constexpr std::string_view scene_depth_hook =
    "return LookupDeviceZ(ViewportUVToBufferUV(saturate(clip * float2(0.5, -0.5) + 0.5)));";

inline constexpr std::string_view scene_color_hook = R"(float2 uv = saturate(clip * float2(0.5, -0.5) + 0.5);
#if POST_PROCESS_MATERIAL
return SceneTextureLookup(ViewportUVToSceneTextureUV(uv, 14), 14, false).rgb * View.OneOverPreExposure;
#else
return DecodeSceneColorForMaterialNode(ViewportUVToBufferUV(uv));
#endif)";

inline constexpr std::string_view light_hook = R"(${p}Light light = (${p}Light)0;
light.outer = -3;
light.inner = -2;
if (index == 0)
{
    float3 toward = ResolvedView.DirectionalLightDirection;
    light.color = ResolvedView.DirectionalLightColor.rgb;
    light.direction = dot(toward, toward) > 0 ? -normalize(toward) : float3(0, 0, -1);
    light.casts_shadow = true;
    return light;
}
light.is_local = true;
light.decay = 2;
light.position = light_positions[index - 1].xyz;
light.range = light_positions[index - 1].w;
light.direction = light_directions[index - 1].xyz;
light.outer = light_directions[index - 1].w;
light.color = light_colors[index - 1].rgb;
light.inner = light_colors[index - 1].w;
light.casts_shadow = light_rights[index - 1].w > 0;
return light;)";

/// A capture holds centimetres along its axis, and a cube those along each face's.
inline constexpr std::string_view shadow_hook = R"(int slot = max(index - 1, 0);
float4 right = light_rights[slot];
if (index == 0 || right.w <= 0) return 1;
float3 way = position - light_positions[slot].xyz;
float3 forward = light_directions[slot].xyz;
bool is_point = light_directions[slot].w < -1;
float ahead = is_point ? max(abs(way.x), max(abs(way.y), abs(way.z))) : dot(way, forward);
float2 uv = 0.5 + 0.5 * float2(dot(way, right.xyz), -dot(way, cross(forward, right.xyz))) / max(ahead * right.w, 1e-6);
float blocker = 1e18;
${reads}return ahead <= 1.01 * blocker + 1 ? 1.0 : 0.0;)";

inline constexpr std::string_view shadow_read = R"([branch] if (slot == ${slot})
{
    if (is_point) blocker = Light${slot}Cube.SampleLevel(Light${slot}CubeSampler, way, 0).r;
    else blocker = Light${slot}Depth.SampleLevel(Light${slot}DepthSampler, uv, 0).r;
}
)";

inline constexpr std::string_view sky_hook = R"(float4 way = float4(normal, 1);
float3 sky = float3(dot(View.SkyIrradianceEnvironmentMap[0], way), dot(View.SkyIrradianceEnvironmentMap[1], way),
                    dot(View.SkyIrradianceEnvironmentMap[2], way));
return max(sky, 0.0) * ResolvedView.SkyLightColor.rgb;)";

/// With the switch off the pin is a constant, so the field is neither read nor bound.
inline constexpr std::string_view distance_hook = R"(if (!has_field) return 1e18;
return GetDistanceToNearestSurfaceGlobal(position + anchor);)";

}  // namespace raygraph::unreal
