// One shader that includes two graphs, in each language. Rows go up from the first, in an orthographic view 4 wide.
export const size = 32;

const hooks = `
float rg_BALL_HAZE_host_scene_depth(HOST vec2 clip) { return clip.y > 0.0 ? WALL : -1.0; }
`;

const body = `
  vec2 clip = place.xy * (2.0 / ${size}.0) - 1.0;
  mat4 projection = mat4(vec4(0.5, 0.0, 0.0, 0.0), vec4(0.0, 0.5, 0.0, 0.0), vec4(0.0, 0.0, -0.1, 0.0), vec4(0.0, 0.0, 0.5, 1.0));
  rg_BALL_View view;
  rg_BALL_HAZE_View haze_view;
  view.world_to_clip = haze_view.world_to_clip = projection;
  view.depths = haze_view.depths = vec2(0.0, 1.0);
  view.clips_near = haze_view.clips_near = true;
  vec3 on_ray = rg_BALL_screen_point(view, clip);
  rg_BALL_Solid solid = rg_BALL_solid(BALL_HOST rg_BALL_inputs(scene.ball), IMAGE, view, on_ray);
  vec4 color = rg_BALL_HAZE_media_pixel(HAZE_HOST rg_BALL_HAZE_inputs(scene.haze), haze_view, on_ray, place.xy);
  if (solid.is_hit) color = vec4(solid.albedo, rg_BALL_buffer_depth(view, solid.position));
`;

const members = '{ rg_BALL_Block ball; rg_BALL_HAZE_Block haze; float wall; }';

// The first is included twice, for its guard.
const includes = (include) => `#define rg_BALL_HAZE_has_scene_depth
${['ball', 'ball_haze', 'ball'].map(include).join('\n')}
`;

function spelt(text, words) {
  return text.replace(/\w+/g, (word) => words[word] ?? word);
}

const floatTypes = { vec2: 'float2', vec3: 'float3', vec4: 'float4', mat4: 'float4x4' };
const noHost = { HOST: '', BALL_HOST: '', HAZE_HOST: '', WALL: 'scene.wall' };

export function glsl(version, read) {
  return `#version ${version}\n${includes(read)}${spelt(`
layout(std140) uniform Scene ${members} scene;
uniform highp sampler2D image;
out vec4 result;
${hooks}
void main() { vec4 place = gl_FragCoord; ${body} result = color; }
`, { ...noHost, IMAGE: 'image' })}`;
}

export const hlsl = includes((name) => `#include "${name}.hlsli"`) + spelt(`
struct Members ${members};
cbuffer Scene { Members scene; };
Texture2D<float4> image;
SamplerState unused;
${hooks}
vec4 cover(uint id : SV_VertexID) : SV_Position { return vec4(id == 2 ? 3 : -1, id == 1 ? 3 : -1, 0, 1); }
vec4 main(vec4 place : SV_Position) : SV_Target { ${body} return color; }
`, { ...floatTypes, ...noHost, IMAGE: 'image, unused' });

export const msl = `struct Room { float wall; };
#define rg_BALL_HAZE_Host Room
${includes((name) => `#include "${name}.metal.h"`)}${spelt(`
struct Scene ${members};
${hooks}
fragment vec4 draw(constant Scene& scene [[buffer(0)]], texture2d<float> image [[texture(0)]], vec4 place [[position]]) {
  constexpr sampler unused;
  ${body}
  return color;
}
`, {
    ...floatTypes, HOST: 'thread const Room& room,', WALL: 'room.wall', IMAGE: 'image, unused',
    BALL_HOST: 'rg_BALL_Host{},', HAZE_HOST: 'Room{scene.wall},',
  })}`;
