// Direct3D 11. Each verb sets some state, draws or reads back; numbers stand for Direct3D's own enumerations.
#include <d3d11.h>

#include <array>
#include <map>

#include "tool.hpp"

namespace {

int number(const Command& command, std::size_t field) { return std::stoi(command.at(field)); }

std::string bytes(const Command& command, std::size_t field) { return read_file(command.at(field)).value(); }

class Painter {
 public:
  Painter() {
    const D3D_FEATURE_LEVEL level = D3D_FEATURE_LEVEL_11_0;
    check(D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, &level, 1, D3D11_SDK_VERSION, &device_,
                            nullptr, &context_),
          "make a Direct3D 11 device");
  }

  /// Width, height, the depth to clear to, and the colour's four channels.
  void target(const Command& command) {
    const UINT width = number(command, 1);
    const UINT height = number(command, 2);
    color_ = texture_2d(width, height, DXGI_FORMAT_R32G32B32A32_FLOAT, D3D11_BIND_RENDER_TARGET);
    depth_ = texture_2d(width, height, DXGI_FORMAT_D32_FLOAT, D3D11_BIND_DEPTH_STENCIL);
    ComPtr<ID3D11RenderTargetView> color;
    ComPtr<ID3D11DepthStencilView> depth;
    check(device_->CreateRenderTargetView(color_.Get(), nullptr, &color), "view the colour target");
    check(device_->CreateDepthStencilView(depth_.Get(), nullptr, &depth), "view the depth target");
    std::array<float, 4> clear{};
    for (std::size_t channel = 0; channel < 4; ++channel) clear.at(channel) = std::stof(command.at(4 + channel));
    context_->ClearRenderTargetView(color.Get(), clear.data());
    context_->ClearDepthStencilView(depth.Get(), D3D11_CLEAR_DEPTH, std::stof(command.at(3)), 0);
    context_->OMSetRenderTargets(1, color.GetAddressOf(), depth.Get());
    const D3D11_VIEWPORT viewport = {0, 0, static_cast<float>(width), static_cast<float>(height), 0, 1};
    context_->RSSetViewports(1, &viewport);
  }

  /// The files of the vertex and the pixel shader.
  void shaders(const Command& command) {
    vertex_code_ = bytes(command, 1);
    const std::string pixel_code = bytes(command, 2);
    ComPtr<ID3D11VertexShader> vertex;
    check(device_->CreateVertexShader(vertex_code_.data(), vertex_code_.size(), nullptr, &vertex),
          "load the vertex shader");
    // Wine translates a shader when it is first drawn with, which is slow.
    ComPtr<ID3D11PixelShader>& pixel = pixel_shaders_[pixel_code];
    if (!pixel) {
      check(device_->CreatePixelShader(pixel_code.data(), pixel_code.size(), nullptr, &pixel), "load the pixel shader");
    }
    context_->VSSetShader(vertex.Get(), nullptr, 0);
    context_->PSSetShader(pixel.Get(), nullptr, 0);
    context_->IASetInputLayout(nullptr);
  }

  /// Stage, slot and file.
  void buffer(const Command& command) {
    const auto set = command.at(1) == "vertex" ? &ID3D11DeviceContext::VSSetConstantBuffers
                                               : &ID3D11DeviceContext::PSSetConstantBuffers;
    const auto constants = buffer_of(bytes(command, 3), D3D11_BIND_CONSTANT_BUFFER);
    (context_.Get()->*set)(number(command, 2), 1, constants.GetAddressOf());
  }

  /// Stage, slot, a file of RGBA floats, width and height.
  void texture(const Command& command) {
    const std::string texels = bytes(command, 3);
    const UINT width = number(command, 4);
    const D3D11_SUBRESOURCE_DATA data = {texels.data(), 16 * width, 0};
    const auto texture =
        texture_2d(width, number(command, 5), DXGI_FORMAT_R32G32B32A32_FLOAT, D3D11_BIND_SHADER_RESOURCE, &data);
    ComPtr<ID3D11ShaderResourceView> view;
    check(device_->CreateShaderResourceView(texture.Get(), nullptr, &view), "view a texture");
    const auto set = command.at(1) == "vertex" ? &ID3D11DeviceContext::VSSetShaderResources
                                               : &ID3D11DeviceContext::PSSetShaderResources;
    (context_.Get()->*set)(number(command, 2), 1, view.GetAddressOf());
  }

  /// Stage, slot, filter and address mode.
  void sampler(const Command& command) {
    D3D11_SAMPLER_DESC wanted{};
    wanted.Filter = static_cast<D3D11_FILTER>(number(command, 3));
    wanted.AddressU = wanted.AddressV = wanted.AddressW = static_cast<D3D11_TEXTURE_ADDRESS_MODE>(number(command, 4));
    ComPtr<ID3D11SamplerState> state;
    check(device_->CreateSamplerState(&wanted, &state), "make a sampler");
    const auto set =
        command.at(1) == "vertex" ? &ID3D11DeviceContext::VSSetSamplers : &ID3D11DeviceContext::PSSetSamplers;
    (context_.Get()->*set)(number(command, 2), 1, state.GetAddressOf());
  }

  /// A file of floats, then each attribute's semantic, its index and its number of components.
  void vertices(const Command& command) {
    constexpr std::array formats = {DXGI_FORMAT_R32_FLOAT, DXGI_FORMAT_R32G32_FLOAT, DXGI_FORMAT_R32G32B32_FLOAT,
                                    DXGI_FORMAT_R32G32B32A32_FLOAT};
    std::vector<D3D11_INPUT_ELEMENT_DESC> elements;
    UINT stride = 0;
    for (std::size_t field = 2; field < command.size(); field += 3) {
      const int components = number(command, field + 2);
      elements.push_back({command[field].c_str(), static_cast<UINT>(number(command, field + 1)),
                          formats.at(components - 1), 0, stride, D3D11_INPUT_PER_VERTEX_DATA, 0});
      stride += 4 * components;
    }
    ComPtr<ID3D11InputLayout> layout;
    check(
        device_->CreateInputLayout(elements.data(), elements.size(), vertex_code_.data(), vertex_code_.size(), &layout),
        "match the attributes to the vertex shader");
    context_->IASetInputLayout(layout.Get());
    const UINT offset = 0;
    context_->IASetVertexBuffers(0, 1, buffer_of(bytes(command, 1), D3D11_BIND_VERTEX_BUFFER).GetAddressOf(), &stride,
                                 &offset);
  }

  /// Cull mode, whether the front is anticlockwise, and whether depth clips.
  void raster(const Command& command) {
    D3D11_RASTERIZER_DESC wanted{};
    wanted.FillMode = D3D11_FILL_SOLID;
    wanted.CullMode = static_cast<D3D11_CULL_MODE>(number(command, 1));
    wanted.FrontCounterClockwise = number(command, 2);
    wanted.DepthClipEnable = number(command, 3);
    ComPtr<ID3D11RasterizerState> state;
    check(device_->CreateRasterizerState(&wanted, &state), "make a rasterizer state");
    context_->RSSetState(state.Get());
  }

  /// The comparison, and whether depth is written.
  void depth(const Command& command) {
    D3D11_DEPTH_STENCIL_DESC wanted{};
    wanted.DepthEnable = TRUE;
    wanted.DepthFunc = static_cast<D3D11_COMPARISON_FUNC>(number(command, 1));
    wanted.DepthWriteMask = static_cast<D3D11_DEPTH_WRITE_MASK>(number(command, 2));
    ComPtr<ID3D11DepthStencilState> state;
    check(device_->CreateDepthStencilState(&wanted, &state), "make a depth state");
    context_->OMSetDepthStencilState(state.Get(), 0);
  }

  /// The factors of the source's and the target's colour, then of their alpha.
  void blend(const Command& command) {
    const auto factor = [&command](std::size_t field) { return static_cast<D3D11_BLEND>(number(command, field)); };
    D3D11_BLEND_DESC wanted{};
    wanted.RenderTarget[0] = {TRUE,      factor(1), factor(2),          D3D11_BLEND_OP_ADD,
                              factor(3), factor(4), D3D11_BLEND_OP_ADD, D3D11_COLOR_WRITE_ENABLE_ALL};
    ComPtr<ID3D11BlendState> state;
    check(device_->CreateBlendState(&wanted, &state), "make a blend state");
    context_->OMSetBlendState(state.Get(), nullptr, ~0U);
  }

  /// The number of vertices.
  void triangles(const Command& command) {
    context_->IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    context_->Draw(number(command, 1), 0);
  }

  /// The outputs' stem.
  void read(const Command& command) {
    write_file(command.at(1) + ".color", texels_of(color_.Get(), 16));
    write_file(command.at(1) + ".depth", texels_of(depth_.Get(), 4));
  }

 private:
  /// With no binding, it is for reading back.
  ComPtr<ID3D11Texture2D> texture_2d(UINT width, UINT height, DXGI_FORMAT format, UINT binding,
                                     const D3D11_SUBRESOURCE_DATA* data = nullptr) {
    D3D11_TEXTURE2D_DESC wanted = {width, height, 1, 1, format, {1, 0}, D3D11_USAGE_DEFAULT, binding, 0, 0};
    if (binding == 0) {
      wanted.Usage = D3D11_USAGE_STAGING;
      wanted.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    }
    ComPtr<ID3D11Texture2D> texture;
    check(device_->CreateTexture2D(&wanted, data, &texture), "make a texture");
    return texture;
  }

  ComPtr<ID3D11Buffer> buffer_of(const std::string& contents, UINT binding) {
    const D3D11_BUFFER_DESC wanted = {static_cast<UINT>(contents.size()), D3D11_USAGE_DEFAULT, binding, 0, 0, 0};
    const D3D11_SUBRESOURCE_DATA data = {contents.data(), 0, 0};
    ComPtr<ID3D11Buffer> buffer;
    check(device_->CreateBuffer(&wanted, &data, &buffer), "make a buffer");
    return buffer;
  }

  std::string texels_of(ID3D11Texture2D* texture, std::size_t texel_size) {
    D3D11_TEXTURE2D_DESC shape{};
    texture->GetDesc(&shape);
    const auto copy = texture_2d(shape.Width, shape.Height, shape.Format, 0);
    context_->CopyResource(copy.Get(), texture);
    D3D11_MAPPED_SUBRESOURCE mapped{};
    check(context_->Map(copy.Get(), 0, D3D11_MAP_READ, 0, &mapped), "read a target back");
    std::string texels;
    for (std::size_t row = 0; row < shape.Height; ++row) {
      texels.append(static_cast<const char*>(mapped.pData) + row * mapped.RowPitch, shape.Width * texel_size);
    }
    context_->Unmap(copy.Get(), 0);
    return texels;
  }

  ComPtr<ID3D11Device> device_;
  ComPtr<ID3D11DeviceContext> context_;
  ComPtr<ID3D11Texture2D> color_;
  ComPtr<ID3D11Texture2D> depth_;
  std::string vertex_code_;
  std::map<std::string, ComPtr<ID3D11PixelShader>> pixel_shaders_;
};

}  // namespace

void draw(const std::vector<Command>& commands) {
  const std::map<std::string, void (Painter::*)(const Command&)> verbs = {
      {"target", &Painter::target},       {"shaders", &Painter::shaders}, {"buffer", &Painter::buffer},
      {"texture", &Painter::texture},     {"sampler", &Painter::sampler}, {"vertices", &Painter::vertices},
      {"raster", &Painter::raster},       {"depth", &Painter::depth},     {"blend", &Painter::blend},
      {"triangles", &Painter::triangles}, {"read", &Painter::read}};
  Painter painter;
  for (const Command& command : commands) (painter.*verbs.at(command.at(0)))(command);
}
