// FXC and DXC. Each job leaves STEM.messages and STEM.seconds; if it compiled, STEM.code; from FXC, STEM.layout too.
#include <d3d11shader.h>
#include <d3dcompiler.h>

#include <cstring>
#include <list>
#include <map>
#include <sstream>
#include <stdexcept>

#include "tool.hpp"

// MinGW has no dxcapi.h. These are the first methods of its interfaces; its blobs have ID3DBlob's layout.
struct DxcResult : IUnknown {
  virtual HRESULT WINAPI status(HRESULT* status) = 0;
  virtual HRESULT WINAPI code(ID3DBlob** code) = 0;
  virtual HRESULT WINAPI messages(ID3DBlob** messages) = 0;
};

struct DxcIncludes : IUnknown {
  virtual HRESULT WINAPI load(LPCWSTR name, ID3DBlob** text) = 0;
};

struct DxcCompiler : IUnknown {
  virtual HRESULT WINAPI compile(ID3DBlob* source, LPCWSTR name, LPCWSTR entry, LPCWSTR profile, LPCWSTR* options,
                                 UINT32 option_count, const void* defines, UINT32 define_count, DxcIncludes* includes,
                                 DxcResult** result) = 0;
};

namespace {

constexpr GUID dxc_class = {0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
constexpr GUID dxc_interface = {0x8c210bf3, 0x011f, 0x4422, {0x8d, 0x70, 0x6f, 0x9a, 0xcb, 0x8d, 0xb6, 0x17}};

struct Job {
  std::string source;
  std::string entry;
  std::string profile;
  std::vector<std::string> options;

  [[nodiscard]] std::vector<std::string> values_of(std::string_view option) const {
    std::vector<std::string> values;
    for (const std::string& given : options) {
      if (given.starts_with(option)) values.push_back(given.substr(option.size()));
    }
    return values;
  }
};

struct Output {
  ComPtr<ID3DBlob> code;
  ComPtr<ID3DBlob> messages;
};

std::string_view bytes_of(const ComPtr<ID3DBlob>& blob) {
  if (!blob) return {};
  return {static_cast<const char*>(blob->GetBufferPointer()), blob->GetBufferSize()};
}

ComPtr<ID3DBlob> blob_of(const std::string& bytes) {
  ComPtr<ID3DBlob> blob;
  check(D3DCreateBlob(bytes.size(), &blob), "make a blob");
  std::memcpy(blob->GetBufferPointer(), bytes.data(), bytes.size());
  return blob;
}

std::string folder_of(const std::string& file) { return file.substr(0, file.find_last_of("/\\")); }

std::wstring widened(const std::string& text) {
  std::wstring wide(text.size(), L'\0');
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), text.size(), wide.data(), wide.size()));
  return wide;
}

std::string narrowed(std::wstring_view wide) {
  std::string text(4 * wide.size(), '\0');
  text.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), wide.size(), text.data(), text.size(), nullptr, nullptr));
  return text;
}

/// Looks beside the including file, then in each include folder, which is also the root of a path like `/Engine/a.ush`.
class Includes final : public ID3DInclude, public DxcIncludes {
 public:
  explicit Includes(const Job& job) : folders_(job.values_of("-I")), source_(job.source) {}

  HRESULT WINAPI Open(D3D_INCLUDE_TYPE /*type*/, const char* name, const void* parent, const void** data,
                      UINT* size) override {
    const std::string beside = folder_of(paths_.contains(parent) ? paths_[parent] : source_);
    const std::string* text = find(beside + "/" + name, name);
    if (text == nullptr) return E_FAIL;
    *data = text->data();
    *size = text->size();
    return S_OK;
  }

  HRESULT WINAPI load(LPCWSTR name, ID3DBlob** blob) override {
    const std::string* text = find(narrowed(name), narrowed(name));
    if (text == nullptr) return E_FAIL;
    *blob = blob_of(text->empty() ? "\n" : *text).Detach();
    return S_OK;
  }

  HRESULT WINAPI Close(const void* /*data*/) override { return S_OK; }
  HRESULT WINAPI QueryInterface(REFIID /*interface*/, void** /*object*/) override { return E_NOINTERFACE; }
  ULONG WINAPI AddRef() override { return 1; }
  ULONG WINAPI Release() override { return 1; }

 private:
  const std::string* find(const std::string& first, const std::string& name) {
    std::vector<std::string> candidates = {first};
    for (const std::string& folder : folders_) candidates.push_back(std::string(folder).append("/").append(name));
    for (const std::string& path : candidates) {
      if (auto text = read_file(path)) {
        texts_.push_back(std::move(*text));
        paths_[texts_.back().data()] = path;
        return &texts_.back();
      }
    }
    return nullptr;
  }

  std::vector<std::string> folders_;
  std::string source_;
  std::list<std::string> texts_;
  std::map<const void*, std::string> paths_;
};

Output run_fxc(const Job& job, const std::string& text) {
  std::vector<std::string> defines = job.values_of("-D");
  std::vector<D3D_SHADER_MACRO> macros;
  for (std::string& define : defines) {
    const std::size_t equals = define.find('=');
    define.at(equals) = '\0';
    macros.push_back({define.c_str(), define.c_str() + equals + 1});
  }
  macros.push_back({});
  const std::map<std::string, UINT> known = {
      {"-Od", D3DCOMPILE_SKIP_OPTIMIZATION},      {"-O3", D3DCOMPILE_OPTIMIZATION_LEVEL3},
      {"-WX", D3DCOMPILE_WARNINGS_ARE_ERRORS},    {"-Gec", D3DCOMPILE_ENABLE_BACKWARDS_COMPATIBILITY},
      {"-Zpr", D3DCOMPILE_PACK_MATRIX_ROW_MAJOR}, {"-Ges", D3DCOMPILE_ENABLE_STRICTNESS}};
  UINT flags = 0;
  for (const std::string& option : job.options) {
    if (option.starts_with("-D") || option.starts_with("-I")) continue;
    if (!known.contains(option)) throw std::runtime_error("FXC is not given the option " + option);
    flags |= known.at(option);
  }
  Includes includes(job);
  Output output;
  D3DCompile(text.data(), text.size(), job.source.c_str(), macros.data(), &includes, job.entry.c_str(),
             job.profile.c_str(), flags, 0, &output.code, &output.messages);
  return output;
}

Output run_dxc(const Job& job, const std::string& text) {
  using Create = HRESULT(WINAPI*)(REFCLSID, REFIID, DxcCompiler**);
  static const FARPROC create = GetProcAddress(LoadLibraryA("dxcompiler.dll"), "DxcCreateInstance");
  if (create == nullptr) throw std::runtime_error("could not load dxcompiler.dll");
  ComPtr<DxcCompiler> compiler;
  check(reinterpret_cast<Create>(reinterpret_cast<void*>(create))(dxc_class, dxc_interface, &compiler), "start DXC");

  std::list<std::wstring> texts;
  std::vector<LPCWSTR> options;
  options.reserve(job.options.size());
  for (const std::string& option : job.options) options.push_back(texts.emplace_back(widened(option)).c_str());
  Includes includes(job);
  ComPtr<DxcResult> result;
  check(compiler->compile(blob_of(text).Get(), widened(job.source).c_str(), widened(job.entry).c_str(),
                          widened(job.profile).c_str(), options.data(), options.size(), nullptr, 0, &includes, &result),
        "run DXC");
  Output output;
  HRESULT status = E_FAIL;
  result->status(&status);
  result->messages(&output.messages);
  if (SUCCEEDED(status)) result->code(&output.code);
  return output;
}

/// As JSON: the slot of each resource, and the variables of each constant buffer.
std::string layout_of(std::string_view code) {
  ComPtr<ID3D11ShaderReflection> shader;
  check(D3DReflect(code.data(), code.size(), IID_ID3D11ShaderReflection, &shader), "reflect a shader");
  D3D11_SHADER_DESC counts{};
  shader->GetDesc(&counts);
  std::ostringstream json;
  json << std::boolalpha << '[';
  for (UINT index = 0; index < counts.BoundResources; ++index) {
    D3D11_SHADER_INPUT_BIND_DESC resource{};
    shader->GetResourceBindingDesc(index, &resource);
    const bool is_buffer = resource.Type == D3D_SIT_CBUFFER;
    const char* kind = is_buffer ? "buffer" : resource.Type == D3D_SIT_SAMPLER ? "sampler" : "texture";
    ID3D11ShaderReflectionConstantBuffer* buffer = shader->GetConstantBufferByName(resource.Name);
    D3D11_SHADER_BUFFER_DESC block{};
    if (is_buffer) buffer->GetDesc(&block);
    json << (index > 0 ? "," : "") << R"({"name":")" << resource.Name << R"(","kind":")" << kind << R"(","slot":)"
         << resource.BindPoint << R"(,"size":)" << block.Size << R"(,"variables":[)";
    for (UINT member = 0; member < block.Variables; ++member) {
      D3D11_SHADER_VARIABLE_DESC variable{};
      D3D11_SHADER_TYPE_DESC type{};
      buffer->GetVariableByIndex(member)->GetDesc(&variable);
      buffer->GetVariableByIndex(member)->GetType()->GetDesc(&type);
      const bool is_integer = type.Type == D3D_SVT_INT || type.Type == D3D_SVT_UINT || type.Type == D3D_SVT_BOOL;
      json << (member > 0 ? "," : "") << R"({"name":")" << variable.Name << R"(","offset":)" << variable.StartOffset
           << R"(,"size":)" << variable.Size << R"(,"isInteger":)" << is_integer << '}';
    }
    json << "]}";
  }
  json << ']';
  return json.str();
}

double cpu_seconds() {
  FILETIME unused{};
  FILETIME kernel{};
  FILETIME user{};
  GetProcessTimes(GetCurrentProcess(), &unused, &unused, &kernel, &user);
  const auto seconds = [](FILETIME time) { return (time.dwHighDateTime * 0x1p32 + time.dwLowDateTime) * 1e-7; };
  return seconds(kernel) + seconds(user);
}

}  // namespace

void compile(const Command& command) {
  const bool is_fxc = command.at(0) == "fxc";
  const std::string& stem = command.at(1);
  const Job job = {command.at(2), command.at(3), command.at(4), {command.begin() + 5, command.end()}};
  const auto text = read_file(job.source);
  if (!text) throw std::runtime_error("could not read " + job.source);

  const double start = cpu_seconds();
  const Output output = is_fxc ? run_fxc(job, *text) : run_dxc(job, *text);
  write_file(stem + ".seconds", std::to_string(cpu_seconds() - start));
  write_file(stem + ".messages", bytes_of(output.messages));
  if (!output.code) return;
  write_file(stem + ".code", bytes_of(output.code));
  if (is_fxc) write_file(stem + ".layout", layout_of(bytes_of(output.code)));
}
