// Stand-ins for the part of Unity's API that the component uses. Property blocks work; nothing draws.
using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
public class ExecuteAlways : Attribute { }
public class DisallowMultipleComponent : Attribute { }
public class TooltipAttribute : Attribute { public TooltipAttribute(string text) { } }
public class RangeAttribute : Attribute { public RangeAttribute(float min, float max) { } }
public enum HideFlags { HideAndDontSave }
public enum RenderTextureFormat { ARGB32, ARGBHalf, Depth }
public enum RenderTextureReadWrite { Linear, sRGB }
public enum TextureWrapMode { Repeat }
public enum LightType { Spot, Directional, Point }
public enum LightShadows { None, Hard }
public enum CameraType { Game }
public enum CameraClearFlags { Depth }
public enum RenderingPath { Forward }
[Flags] public enum DepthTextureMode { Depth = 1 }

public struct Vector2 { public float x, y; public Vector2(float x, float y) { this.x = x; this.y = y; } }
public struct Vector3
{
    public float x, y, z;
    public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
    public static Vector3 right, left, up, down, forward, back;
    public static float Distance(Vector3 a, Vector3 b) { return Math.Abs(a.x - b.x) + Math.Abs(a.y - b.y) + Math.Abs(a.z - b.z); }
}
public struct Vector4
{
    public float x, y, z, w;
    public Vector4(float x, float y, float z, float w) { this.x = x; this.y = y; this.z = z; this.w = w; }
}
public struct Color
{
    public float r, g, b;
    public Color linear { get { return this; } }
    public static Color operator *(Color color, float gain) { return color; }
}
public struct Quaternion
{
    public static Quaternion Inverse(Quaternion turn) { return turn; }
    public static Quaternion LookRotation(Vector3 forward, Vector3 up) { return new Quaternion(); }
    public static Vector3 operator *(Quaternion turn, Vector3 point) { return point; }
}
public struct Matrix4x4 { public static Matrix4x4 operator *(Matrix4x4 a, Matrix4x4 b) { return a; } }
public struct Rect { public float x, y; public Rect(float x, float y, float width, float height) { this.x = x; this.y = y; } }
public struct LayerMask
{
    public static implicit operator int(LayerMask mask) { return -1; }
    public static implicit operator LayerMask(int mask) { return new LayerMask(); }
}

public class Object
{
    public static readonly List<Object> standInScene = new List<Object>();
    public string name;
    public HideFlags hideFlags;
    public Object() { standInScene.Add(this); }
    public static void Destroy(Object thing) { standInScene.Remove(thing); }
    public static void DestroyImmediate(Object thing) { Destroy(thing); }
    public static T[] FindObjectsOfType<T>() { return standInScene.OfType<T>().ToArray(); }
}
public class Transform
{
    public Transform parent;
    public Vector3 position, forward;
    public Quaternion rotation;
    public void LookAt(Transform target) { }
    public void SetPositionAndRotation(Vector3 place, Quaternion turn) { position = place; }
}
public class GameObject : Object
{
    public GameObject(string name) { }
    public T AddComponent<T>() where T : Component, new() { return new T { gameObject = this }; }
}
public class Component : Object
{
    public GameObject gameObject;
    public Transform transform = new Transform();
    public T GetComponent<T>() { return FindObjectsOfType<T>()[0]; }
    public void GetComponentsInChildren<T>(bool inactive, List<T> found) { found.Clear(); found.AddRange(FindObjectsOfType<T>()); }
}
public class Behaviour : Component { public bool enabled, isActiveAndEnabled = true; }
public class MonoBehaviour : Behaviour { }
public class Material { public int renderQueue; public bool HasProperty(string name) { return true; } }
public class MaterialPropertyBlock
{
    public Dictionary<string, object> standInValues = new Dictionary<string, object>();
    public void SetFloat(string name, float value) { standInValues[name] = value; }
    public void SetVector(string name, Vector4 value) { standInValues[name] = value; }
    public void SetColor(string name, Color value) { standInValues[name] = value; }
    public void SetTexture(string name, Texture value) { standInValues[name] = value; }
    public void SetVectorArray(string name, Vector4[] value) { standInValues[name] = value; }
    public void SetMatrixArray(string name, Matrix4x4[] value) { standInValues[name] = value; }
}
public class Renderer : Component
{
    public Dictionary<string, object> standInValues = new Dictionary<string, object>();
    public Material sharedMaterial = new Material();
    public bool forceRenderingOff;
    public void GetPropertyBlock(MaterialPropertyBlock block) { block.standInValues = new Dictionary<string, object>(standInValues); }
    public void SetPropertyBlock(MaterialPropertyBlock block) { standInValues = (block ?? new MaterialPropertyBlock()).standInValues; }
}
public class Texture : Object
{
    public int width, height;
    public TextureWrapMode wrapMode;
    public Rendering.TextureDimension dimension;
    public Experimental.Rendering.GraphicsFormat graphicsFormat;
}
public class RenderTexture : Texture
{
    public static RenderTexture active;
    public RenderTexture(int width, int height, int depth, RenderTextureFormat format, RenderTextureReadWrite space) { this.width = width; }
    public bool Create() { return true; }
    public static RenderTexture GetTemporary(int width, int height, int depth, RenderTextureFormat format, RenderTextureReadWrite space) { return null; }
    public static void ReleaseTemporary(RenderTexture texture) { }
}
public static class Graphics
{
    public static void Blit(Texture from, RenderTexture to, Vector2 scale, Vector2 offset) { }
    public static void CopyTexture(Texture from, Texture to) { }
}
public static class Time { public static double timeAsDouble; }
public static class Application { public static bool isPlaying; }
public class Light : Behaviour
{
    public LightType type;
    public LightShadows shadows;
    public Color color;
    public int cullingMask;
    public float intensity = 1, range = 10, spotAngle, shadowStrength, shadowNearPlane;
}
public class Camera : Behaviour
{
    public delegate void CameraCallback(Camera camera);
    public static CameraCallback onPreCull;
    public static Camera main;
    public static readonly List<Rect> standInDrawn = new List<Rect>();
    public CameraType cameraType;
    public DepthTextureMode depthTextureMode;
    public CameraClearFlags clearFlags;
    public RenderingPath renderingPath;
    public RenderTexture targetTexture;
    public Matrix4x4 projectionMatrix, worldToCameraMatrix;
    public Rect rect;
    public int cullingMask;
    public bool orthographic, allowHDR, allowMSAA, useOcclusionCulling;
    public float orthographicSize, fieldOfView, nearClipPlane, farClipPlane, aspect;
    public void Render() { standInDrawn.Add(rect); }
}

namespace Experimental.Rendering
{
public enum GraphicsFormat { None }
public static class GraphicsFormatUtility { public static bool IsSRGBFormat(GraphicsFormat format) { return false; } }
}

namespace Rendering
{
public enum TextureDimension { Tex2D, Tex3D }
public struct ScriptableRenderContext { }
public static class GraphicsSettings { public static bool lightsUseLinearIntensity; }
public static class RenderPipelineManager { public static Action<ScriptableRenderContext, Camera> beginCameraRendering; }

namespace Universal
{
public class UniversalAdditionalCameraData { public bool requiresDepthTexture, requiresColorTexture; }
public static class CameraExtensions
{
    public static UniversalAdditionalCameraData GetUniversalAdditionalCameraData(this Camera camera) { return new UniversalAdditionalCameraData(); }
}
}
}
}
