Texture2D<float4> _CameraDepthTexture;
float LoadSceneDepth(uint2 pixel) { return _CameraDepthTexture.Load(int3(pixel, 0)).r; }
