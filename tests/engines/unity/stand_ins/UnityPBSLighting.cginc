float4 unity_SpecCube0_HDR, unity_SpecCube1_HDR;

struct UnityLight { float3 color, dir; };
struct UnityIndirect { float3 diffuse, specular; };
struct UnityGI { UnityLight light; UnityIndirect indirect; };
struct UnityGIInput { UnityLight light; float3 worldPos, worldViewDir; float atten; float4 probeHDR[2]; };
struct SurfaceOutputStandardSpecular { float3 Albedo, Specular, Normal; float Smoothness, Occlusion, Alpha; };

void LightingStandardSpecular_GI(SurfaceOutputStandardSpecular surface, UnityGIInput around, inout UnityGI light)
{
    light.light.color = around.light.color * around.atten;
}

float4 LightingStandardSpecular(SurfaceOutputStandardSpecular surface, float3 toEye, UnityGI light)
{
    float3 direct = light.light.color * saturate(dot(surface.Normal, light.light.dir));
    return float4(surface.Albedo * (direct + light.indirect.diffuse), 1.0);
}
