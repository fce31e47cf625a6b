// The part of the component that gives effects their lights and shadow maps in the built-in pipeline.
#include "compiler/engines/unity/unity.hpp"

namespace raygraph::unity {
namespace {

constexpr std::string_view capture_text = R"(
    const int MaxLights = ${max_lights}, MaxTiles = ${max_tiles};
    static readonly Vector3[] faces = { Vector3.right, Vector3.left, Vector3.up, Vector3.down, Vector3.forward, Vector3.back };

    [Tooltip("What casts shadows into the effects.")]
    public LayerMask shadowCasters = -1;
    [Range(64, 2048)]
    public int shadowResolution = 1024;
    [Tooltip("How far from the main camera a directional light casts shadows into the effects.")]
    public float sunShadowDistance = 30;

    readonly Vector4[] colors = new Vector4[MaxLights], places = new Vector4[MaxLights];
    readonly Vector4[] ways = new Vector4[MaxLights], cones = new Vector4[MaxLights];
    readonly Matrix4x4[] worldToTile = new Matrix4x4[MaxTiles];
    Camera shadowCamera;
    RenderTexture atlas;

    // This pipeline hides its shadow maps from transparent passes, so draw each light's depth into an atlas.
    void LateUpdate()
    {
        Vector3 center = Camera.main != null ? Camera.main.transform.position : transform.position;
        List<Light> lights = NearestLights(center);
        int tiles = 0;
        for (int i = 0; i < lights.Count; i++)
        {
            int needed = lights[i].type == LightType.Point ? 6 : 1;
            bool casts = lights[i].shadows != LightShadows.None && tiles + needed <= MaxTiles;
            Describe(i, lights[i], casts ? tiles : -1);
            if (casts) tiles += needed;
        }
        int side = (int)Math.Ceiling(Math.Sqrt(Math.Max(tiles, 1)));
        PrepareCapture(side * shadowResolution);
        var effects = Renderers().FindAll(renderer => renderer.sharedMaterial.renderQueue > 2500);
        foreach (var renderer in effects) renderer.forceRenderingOff = true;
        for (int i = 0; i < lights.Count; i++)
            if (colors[i].w >= 0) Capture(lights[i], (int)colors[i].w, side, center);
        foreach (var renderer in effects)
        {
            renderer.forceRenderingOff = false;
            Write(renderer, target =>
            {
                target.SetVector("_RaygraphLighting", new Vector4(lights.Count, side, shadowResolution, 0));
                target.SetVectorArray("_RaygraphLightColor", colors);
                target.SetVectorArray("_RaygraphLightPlace", places);
                target.SetVectorArray("_RaygraphLightWay", ways);
                target.SetVectorArray("_RaygraphLightCone", cones);
                target.SetMatrixArray("_RaygraphWorldToTile", worldToTile);
                target.SetTexture("_RaygraphShadowAtlas", atlas);
            });
        }
    }

    // Directional lights first, the brightest before the others.
    static List<Light> NearestLights(Vector3 center)
    {
#if UNITY_2023_1_OR_NEWER
        var lights = new List<Light>(FindObjectsByType<Light>(FindObjectsSortMode.InstanceID));
#else
        var lights = new List<Light>(FindObjectsOfType<Light>());
#endif
        lights.RemoveAll(light => !light.isActiveAndEnabled || light.intensity <= 0
            || (light.type != LightType.Directional && light.type != LightType.Spot && light.type != LightType.Point));
        Func<Light, float> rank = light => light.type == LightType.Directional
            ? -light.intensity : Vector3.Distance(light.transform.position, center) / light.range;
        lights.Sort((a, b) => rank(a).CompareTo(rank(b)));
        return lights.GetRange(0, Math.Min(lights.Count, MaxLights));
    }

    void Describe(int index, Light light, int firstTile)
    {
        Color color = UnityEngine.Rendering.GraphicsSettings.lightsUseLinearIntensity
            ? light.color.linear * light.intensity : (light.color * light.intensity).linear;
        Vector3 place = light.transform.position, way = light.transform.forward;
        double half = light.spotAngle * Math.PI / 360;
        colors[index] = new Vector4(color.r, color.g, color.b, firstTile);
        places[index] = new Vector4(place.x, place.y, place.z, light.type == LightType.Directional ? 0 : light.range);
        ways[index] = new Vector4(way.x, way.y, way.z, 6 * sunShadowDistance / shadowResolution);
        cones[index] = light.type == LightType.Spot
            ? new Vector4((float)Math.Cos(half), (float)Math.Cos(0.8 * half), light.shadowStrength, 0)
            : new Vector4(-3, -2, light.shadowStrength, 0);
    }

    void Capture(Light light, int firstTile, int side, Vector3 center)
    {
        bool isSun = light.type == LightType.Directional, isPoint = light.type == LightType.Point;
        shadowCamera.cullingMask = shadowCasters & light.cullingMask;
        shadowCamera.orthographic = isSun;
        shadowCamera.orthographicSize = sunShadowDistance;
        shadowCamera.fieldOfView = isPoint ? 91 : light.spotAngle;
        shadowCamera.nearClipPlane = light.shadowNearPlane;
        shadowCamera.farClipPlane = isSun ? 8 * sunShadowDistance : light.range;
        Vector3 place = light.transform.position;
        if (isSun)
        {
            // Whole texels, so that shadows stay put while the camera moves.
            float texel = 2 * sunShadowDistance / shadowResolution;
            Vector3 local = Quaternion.Inverse(light.transform.rotation) * center;
            place = light.transform.rotation * new Vector3((float)Math.Round(local.x / texel) * texel,
                (float)Math.Round(local.y / texel) * texel, local.z - 7 * sunShadowDistance);
        }
        for (int face = 0; face < (isPoint ? 6 : 1); face++)
        {
            int tile = firstTile + face;
            shadowCamera.transform.SetPositionAndRotation(place,
                isPoint ? Quaternion.LookRotation(faces[face], faces[(face + 2) % 6]) : light.transform.rotation);
            shadowCamera.rect = new Rect((float)(tile % side) / side, (float)(tile / side) / side, 1f / side, 1f / side);
            shadowCamera.aspect = 1;
            shadowCamera.Render();
            worldToTile[tile] = shadowCamera.projectionMatrix * shadowCamera.worldToCameraMatrix;
        }
    }

    void PrepareCapture(int size)
    {
        if (shadowCamera != null && atlas != null && atlas.width == size) return;
        ReleaseCapture();
        atlas = new RenderTexture(size, size, 24, RenderTextureFormat.Depth, RenderTextureReadWrite.Linear);
        atlas.hideFlags = HideFlags.HideAndDontSave;
        atlas.Create();
        shadowCamera = new GameObject("Raygraph shadows") { hideFlags = HideFlags.HideAndDontSave }.AddComponent<Camera>();
        shadowCamera.enabled = false;
        shadowCamera.renderingPath = RenderingPath.Forward;
        shadowCamera.clearFlags = CameraClearFlags.Depth;
        shadowCamera.allowHDR = shadowCamera.allowMSAA = shadowCamera.useOcclusionCulling = false;
        shadowCamera.targetTexture = atlas;
    }

    void ReleaseCapture()
    {
        foreach (var renderer in Renderers())
            if (renderer.sharedMaterial.renderQueue > 2500)
                Write(renderer, target => target.SetVector("_RaygraphLighting", new Vector4(0, 0, 0, 0)));
        if (shadowCamera != null) shadowCamera.targetTexture = null;
        Discard(shadowCamera != null ? shadowCamera.gameObject : null);
        Discard(atlas);
        shadowCamera = null;
        atlas = null;
    }
)";

}  // namespace

std::string light_capture_source() {
  return fill(capture_text,
              {{"max_lights", std::to_string(max_lights)}, {"max_tiles", std::to_string(max_shadow_tiles)}});
}

}  // namespace raygraph::unity
