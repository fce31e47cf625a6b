Texture2D<float4> _CameraOpaqueTexture;
