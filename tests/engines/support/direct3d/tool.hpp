// A Windows program that direct3d.js drives under Wine, with a file of commands.
#pragma once

#include <windows.h>
#include <wrl/client.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

using Microsoft::WRL::ComPtr;

/// A line's fields, which tabs separate. The first is the verb.
using Command = std::vector<std::string>;

std::optional<std::string> read_file(const std::string& name);
void write_file(const std::string& name, std::string_view bytes);

/// Throws if a call failed.
void check(HRESULT result, std::string_view what);

/// `fxc` or `dxc`, the outputs' stem, the source, the entry, the profile, and options as on DXC's command line.
void compile(const Command& command);

/// All the other verbs, in order.
void draw(const std::vector<Command>& commands);
