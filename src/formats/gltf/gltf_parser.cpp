// JSON text into an Asset, in one pass. simdjson's On-Demand interface gives each value's offset.
#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/strings.hpp"
#include "formats/gltf/gltf_asset.hpp"

namespace orrery::gltf {
namespace {

using Json = simdjson::ondemand::value;
using JsonType = simdjson::ondemand::json_type;
using Key = std::string_view;

static_assert(jsonPaddingBytes >= simdjson::SIMDJSON_PADDING);

class AssetParser {
 public:
  explicit AssetParser(const Source& source) : text_(source.getText()) { asset_.source = &source; }

  Asset parse() && {
    simdjson::ondemand::parser parser;
    simdjson::ondemand::document document;
    const std::size_t capacity = text_.size() + jsonPaddingBytes;
    auto error = parser.iterate(text_.data(), text_.size(), capacity).get(document);
    if (error != simdjson::SUCCESS) failSyntax(error, 0);
    simdjson::ondemand::object root;
    error = document.get_object().get(root);
    if (error != simdjson::SUCCESS) failSyntax(error, 0);
    try {
      visitMembers(root, [&](Key key, Json value) { parseRootMember(key, value); });
    } catch (const simdjson::simdjson_error& exception) {
      failSyntax(exception.error(), lastOffset_);
    }
    if (const char* rest = nullptr; document.current_location().get(rest) == simdjson::SUCCESS) {
      asset_.fail(getOffset(rest), "syntax", "unexpected text after the root object");
    }
    if (!hasVersion_) asset_.fail(0, "syntax", "the glTF file has no 'asset.version'");
    // Another tool can keep the extras, but renumber the meshes.
    for (Node& node : asset_.nodes) {
      if (isWrittenByOrrery_ && !node.mesh) node.mesh = node.hiddenMesh;
    }
    return std::move(asset_);
  }

 private:
  [[noreturn]] void failSyntax(simdjson::error_code error, std::uint32_t offset) const {
    if (error == simdjson::MEMALLOC) throw std::bad_alloc();
    if (error == simdjson::UNCLOSED_STRING || error == simdjson::INCOMPLETE_ARRAY_OR_OBJECT) {
      asset_.fail(getOffset(text_.data() + text_.find_last_not_of(" \t\r\n") + 1), "syntax",
                  "the JSON ends inside a string, an array or an object", "is the file truncated?");
    }
    asset_.fail(
        offset, "syntax",
        fmt::format("invalid JSON at or after this position: {}", simdjson::error_message(error)));
  }

  [[nodiscard]] std::uint32_t getOffset(const char* position) const {
    return static_cast<std::uint32_t>(position - text_.data());
  }

  std::uint32_t getOffset(Json& value) {
    return lastOffset_ = getOffset(std::to_address(value.raw_json_token().begin()));
  }

  [[noreturn]] void failValue(std::string_view expected) const {
    asset_.fail(lastOffset_, "bad-value",
                fmt::format("'{}' requires {}", truncateText(lastKey_), expected));
  }

  // Generic values

  /// Reads `value` as a `Type`, which is one that simdjson knows.
  template <class Type>
  Type readAs(Json& value, std::string_view expected) {
    getOffset(value);
    Type result{};
    const simdjson::error_code error = value.get(result);
    if (error == simdjson::INCORRECT_TYPE) failValue(expected);
    if (error != simdjson::SUCCESS) failSyntax(error, lastOffset_);
    return result;
  }

  /// Exporters write null for an absent member.
  template <class Visit>
  void visitMembers(simdjson::ondemand::object object, Visit visit) {
    for (simdjson::ondemand::field field : object) {
      const char* start = field.key().raw();
      const char* end = start;
      while (*end != '"' && *end != '\\') ++end;
      lastKey_ = *end == '"' ? Key(start, end) : Key(field.unescaped_key());
      Json& value = field.value();
      if (text_.data()[getOffset(value)] != 'n' || !value.is_null()) visit(Key(lastKey_), value);
    }
  }

  template <class Visit>
  void forEachMember(Json& value, Visit visit) {
    visitMembers(readAs<simdjson::ondemand::object>(value, "an object"), visit);
  }

  /// Visits the members of the member `name` of `value`, if both are objects.
  template <class Visit>
  void forEachMemberOf(Json& value, Key name, Visit visit) {
    if (value.type() != JsonType::object) return;
    forEachMember(value, [&](Key key, Json member) {
      if (key == name && member.type() == JsonType::object) forEachMember(member, visit);
    });
  }

  template <class Visit>
  void forEachElement(Json& value, Visit visit) {
    for (Json element : readAs<simdjson::ondemand::array>(value, "an array")) visit(element);
  }

  template <class Array>
  void readArray(Json& value, Array& array) {
    forEachElement(value, [&](Json element) {
      auto& item = array.emplace_back();
      try {
        read(element, item);
      } catch (const Error& error) {
        // An invalid mesh or material cannot change a pose. simdjson skips the rest of it.
        if constexpr (requires { item.error; }) {
          item.error = error.diagnostics().front();
          if (item.error->code == "bad-value" && ++errorCount_ <= maxErrorCount) return;
        }
        throw;
      }
    });
  }

  /// Not simdjson's `get_double`: version 3.0 misreads some numbers of more than 19 digits.
  double readNumber(Json& value, std::string_view expected) {
    getOffset(value);
    const std::string_view token = value.raw_json_token();
    double number = 0;
    const auto [end, error] = std::from_chars(token.begin(), token.end(), number);
    if (error != std::errc() || !std::isfinite(number) || (end != token.end() && !isSpace(*end))) {
      failValue(expected);
    }
    return number;
  }

  std::string_view readText(Json& value) { return readAs<std::string_view>(value, "a string"); }

  /// The index of the string `value` in `names`.
  std::size_t readKeyword(Json& value, std::initializer_list<std::string_view> names) {
    const auto* found = std::ranges::find(names, readText(value));
    if (found == names.end()) failValue(fmt::format("one of {}", fmt::join(names, ", ")));
    return static_cast<std::size_t>(found - names.begin());
  }

  std::uint64_t readInteger(Json& value, std::uint64_t maximum) {
    const auto number = readNumber(value, "an integer");
    if (number < 0 || number > static_cast<double>(maximum) || number != std::floor(number)) {
      failValue(fmt::format("an integer from 0 to {}", maximum));
    }
    return static_cast<std::uint64_t>(number);
  }

  void read(Json& value, std::string& text) { text = readText(value); }
  void read(Json& value, double& number) { number = readNumber(value, "a number"); }
  void read(Json& value, bool& flag) { flag = readAs<bool>(value, "true or false"); }
  void read(Json& value, std::uint32_t& number) {
    number = static_cast<std::uint32_t>(readInteger(value, invalidIndex - 1));
  }
  /// Sizes are small enough that a count times a stride cannot overflow.
  void read(Json& value, std::uint64_t& size) {
    size = readInteger(value, std::uint64_t{1} << 48U);
  }
  void read(Json& value, Reference& reference) {
    read(value, reference.index);
    reference.offset = lastOffset_;
  }

  template <std::size_t size>
  void read(Json& value, std::array<double, size>& numbers) {
    const std::uint32_t offset = getOffset(value);
    std::size_t count = 0;
    forEachElement(value, [&](Json element) { read(element, numbers[count++ % size]); });
    lastOffset_ = offset;
    if (count != size) failValue(fmt::format("{} numbers, but has {}", size, count));
  }

  void readAttributes(Json& value, std::vector<NamedReference>& attributes) {
    forEachMember(value, [&](Key key, Json member) {
      read(member, attributes.emplace_back(std::string(key)).reference);
    });
  }

  void readExtensionNames(Json& value, std::vector<NamedReference>& names) {
    forEachElement(value, [&](Json element) {
      const std::uint32_t offset = getOffset(element);
      names.push_back({std::string(readText(element)), {0, offset}});
    });
  }

  // glTF objects

  void read(Json& json, Buffer& buffer) {
    buffer.offset = getOffset(json);
    forEachMember(json, [&](Key key, Json value) {
      if (key == "uri") read(value, buffer.uri.emplace());
      if (key == "byteLength") read(value, buffer.byteLength);
    });
  }

  void readRangeMember(Key key, Json& value, ByteRange& range) {
    if (key == "buffer") read(value, range.buffer);
    if (key == "byteOffset") read(value, range.byteOffset);
    if (key == "byteLength") read(value, range.byteLength);
    if (key == "byteStride") range.byteStride = readInteger(value, 1U << 12U);
  }

  void read(Json& json, MeshoptCompression& compression) {
    compression.range.offset = compression.range.buffer.offset = getOffset(json);
    forEachMember(json, [&](Key key, Json value) {
      readRangeMember(key, value, compression.range);
      if (key == "count") read(value, compression.count);
      if (key == "mode") read(value, compression.mode);
      if (key == "filter") read(value, compression.filter);
    });
  }

  void read(Json& json, BufferView& view) {
    view.range.offset = view.range.buffer.offset = getOffset(json);
    forEachMember(json, [&](Key key, Json value) {
      readRangeMember(key, value, view.range);
      if (key != "extensions") return;
      forEachMember(value, [&](Key name, Json extension) {
        if (name != "EXT_meshopt_compression" && name != "KHR_meshopt_compression") return;
        view.compression = std::make_unique<MeshoptCompression>();
        read(extension, *view.compression);
      });
    });
  }

  void readElementsMember(Key key, Json& value, ElementArray& elements) {
    if (key == "bufferView") read(value, elements.bufferView);
    if (key == "byteOffset") read(value, elements.byteOffset);
    if (key == "componentType") read(value, elements.componentType);
  }

  void read(Json& json, ElementArray& elements) {
    elements.offset = elements.bufferView.offset = getOffset(json);
    forEachMember(json, [&](Key key, Json value) { readElementsMember(key, value, elements); });
  }

  void read(Json& json, SparseElements& sparse) {
    sparse.indices.offset = sparse.values.offset = getOffset(json);
    forEachMember(json, [&](Key key, Json value) {
      if (key == "count") read(value, sparse.count);
      if (key == "indices") read(value, sparse.indices);
      if (key == "values") read(value, sparse.values);
    });
  }

  void read(Json& json, Accessor& accessor) {
    constexpr std::array<std::uint8_t, 7> widths{1, 2, 3, 4, 0, 0, 16};
    accessor.elements.offset = getOffset(json);
    forEachMember(json, [&](Key key, Json value) {
      readElementsMember(key, value, accessor.elements);
      if (key == "count") read(value, accessor.count);
      if (key == "normalized") read(value, accessor.isNormalized);
      if (key == "sparse") read(value, *(accessor.sparse = std::make_unique<SparseElements>()));
      if (key == "type") {
        accessor.width =
            widths[readKeyword(value, {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"})];
      }
    });
  }

  void read(Json& json, Primitive& primitive) {
    primitive.offset = getOffset(json);
    forEachMember(json, [&](Key key, Json value) {
      if (key == "attributes") readAttributes(value, primitive.attributes);
      if (key == "indices") read(value, primitive.indices);
      if (key == "material") read(value, primitive.material);
      if (key == "mode") primitive.mode = static_cast<PrimitiveMode>(readInteger(value, 6));
      if (key == "targets") {
        forEachElement(value, [&](Json target) {
          std::vector<NamedReference> attributes;
          readAttributes(target, attributes);
          primitive.targetPositions.push_back(findReference(attributes, "POSITION"));
        });
      }
      if (key != "extensions") return;
      forEachMemberOf(value, "KHR_draco_mesh_compression", [&](Key name, Json member) {
        if (!primitive.draco) primitive.draco.emplace().bufferView.offset = primitive.offset;
        if (name == "bufferView") read(member, primitive.draco->bufferView);
        if (name == "attributes") readAttributes(member, primitive.draco->attributes);
      });
    });
  }

  void read(Json& json, Mesh& mesh) {
    mesh.offset = getOffset(json);
    forEachMember(json, [&](Key key, Json value) {
      if (key == "primitives") readArray(value, mesh.primitives);
      if (key == "weights") readArray(value, mesh.weights);
      if (key != "extras" || value.type() != JsonType::object) return;
      // Extras have no schema, so other types are no error.
      forEachMember(value, [&](Key name, Json member) {
        if (name != "targetNames" || member.type() != JsonType::array) return;
        forEachElement(member, [&](Json element) {
          mesh.targetNames.emplace_back(element.type() == JsonType::string ? readText(element)
                                                                           : "");
        });
      });
    });
    for (const Primitive& primitive : mesh.primitives) {
      mesh.targetCount = std::max(mesh.targetCount, primitive.targetPositions.size());
    }
  }

  void read(Json& json, Material& material) {
    material.offset = getOffset(json);
    forEachMember(json, [&](Key key, Json value) {
      if (key == "name") read(value, material.name);
      if (key == "emissiveFactor") read(value, material.emissiveColor);
      if (key == "alphaMode") material.isBlended = readText(value) == "BLEND";
      if (key == "doubleSided") read(value, material.isDoubleSided);
      if (key == "extras") {
        forEachMemberOf(value, "textureTransform", [&](Key name, Json member) {
          auto& transform = material.textureTransform;
          if (!transform) transform = std::make_unique<TextureTransform>();
          if (name == "name") read(member, transform->name);
          if (name == "translation") read(member, transform->translation);
          if (name == "rotation") read(member, transform->rotation);
          if (name == "scale") read(member, transform->scale);
          if (name == "center") read(member, transform->center);
        });
      }
      if (key != "pbrMetallicRoughness") return;
      forEachMember(value, [&](Key name, Json member) {
        if (name == "baseColorFactor") read(member, material.baseColor);
        if (name == "metallicFactor") read(member, material.metallic);
        if (name == "roughnessFactor") read(member, material.roughness);
      });
    });
  }

  void read(Json& json, Skin& skin) {
    skin.offset = getOffset(json);
    forEachMember(json, [&](Key key, Json value) {
      if (key == "inverseBindMatrices") read(value, skin.inverseBindMatrices);
      if (key == "joints") readArray(value, skin.joints);
    });
  }

  void read(Json& json, Node& node) {
    node.offset = getOffset(json);
    forEachMember(json, [&](Key key, Json value) {
      if (key == "name") read(value, node.name);
      if (key == "children") readArray(value, node.children);
      if (key == "mesh") read(value, node.mesh);
      if (key == "skin") read(value, node.skin);
      if (key == "translation") read(value, node.translation.emplace());
      if (key == "rotation") read(value, node.rotation.emplace());
      if (key == "scale") read(value, node.scale.emplace());
      if (key == "matrix") read(value, *(node.matrix = std::make_unique<std::array<double, 16>>()));
      if (key == "weights") readArray(value, node.weights);
      if (key == "extras") {
        forEachMemberOf(value, "orrery", [&](Key name, Json member) {
          if (name == "hiddenMesh") read(member, node.hiddenMesh);
        });
      }
      if (key != "extensions") return;
      forEachMember(value, [&](Key name, Json extension) {
        if (name == "EXT_mesh_gpu_instancing") node.hasGpuInstances = true;
        if (name != "KHR_node_visibility") return;
        forEachMember(extension, [&](Key property, Json member) {
          if (property == "visible") read(member, node.isVisible);
        });
      });
    });
  }

  void read(Json& json, Scene& scene) {
    forEachMember(json, [&](Key key, Json value) {
      if (key == "nodes") readArray(value, scene.nodes);
    });
  }

  void read(Json& json, Sampler& sampler) {
    sampler.offset = sampler.input.offset = sampler.output.offset = getOffset(json);
    forEachMember(json, [&](Key key, Json value) {
      if (key == "input") read(value, sampler.input);
      if (key == "output") read(value, sampler.output);
      if (key != "interpolation") return;
      sampler.interpolation =
          static_cast<Interpolation>(readKeyword(value, {"LINEAR", "STEP", "CUBICSPLINE"}));
    });
  }

  void read(Json& json, Channel& channel) {
    channel.offset = channel.sampler.offset = getOffset(json);
    forEachMember(json, [&](Key key, Json value) {
      if (key == "sampler") read(value, channel.sampler);
      if (key != "target") return;
      forEachMember(value, [&](Key name, Json member) {
        if (name == "node") read(member, channel.node);
        if (name == "path" && channel.path.empty()) read(member, channel.path);
        if (name != "extensions") return;
        forEachMemberOf(member, "KHR_animation_pointer", [&](Key property, Json pointer) {
          if (property == "pointer") read(pointer, channel.path);
        });
      });
    });
  }

  void read(Json& json, Animation& animation) {
    animation.offset = getOffset(json);
    forEachMember(json, [&](Key key, Json value) {
      if (key == "name") read(value, animation.name);
      if (key == "channels") readArray(value, animation.channels);
      if (key == "samplers") readArray(value, animation.samplers);
      if (key != "extras") return;
      forEachMemberOf(value, "orrery", [&](Key name, Json member) {
        if (name == "autoplay") read(member, animation.autoplays);
      });
    });
  }

  [[noreturn]] void failVersion(std::string_view version) const {
    asset_.fail(lastOffset_, "unsupported",
                fmt::format("glTF {} is not supported", truncateText(version)),
                "convert the file to glTF 2.0");
  }

  void parseAssetMember(Key key, Json& value) {
    if (key == "version") {
      const std::string version = value.type() == JsonType::number
                                      ? fmt::format("{:.1f}", readNumber(value, "a number"))
                                      : std::string(readText(value));
      if (version != "2" && !version.starts_with("2.")) failVersion(version);
      hasVersion_ = true;
    }
    if (key == "generator" && value.type() == JsonType::string) {
      isWrittenByOrrery_ = readText(value).starts_with("orrery ");
    }
    if (key != "extras") return;
    forEachMemberOf(value, "orrery", [&](Key name, Json member) {
      if (member.type() != JsonType::number) return;
      read(member, asset_.bakeProperties.emplace_back(name, 0).second);
    });
  }

  void parseRootMember(Key key, Json& value) {
    const auto readRootArray = [&](Key name, auto& array) {
      if (key != name) return;
      // glTF 1.0 has dictionaries instead of arrays, and `asset` may come after them.
      if (!hasVersion_ && value.type() == JsonType::object) failVersion("1.0");
      readArray(value, array);
    };
    readRootArray("accessors", asset_.accessors);
    readRootArray("animations", asset_.animations);
    readRootArray("buffers", asset_.buffers);
    readRootArray("bufferViews", asset_.bufferViews);
    readRootArray("materials", asset_.materials);
    readRootArray("meshes", asset_.meshes);
    readRootArray("nodes", asset_.nodes);
    readRootArray("scenes", asset_.scenes);
    readRootArray("skins", asset_.skins);
    if (key == "scene") read(value, asset_.scene);
    if (key == "extensionsUsed") readExtensionNames(value, asset_.usedExtensions);
    if (key == "extensionsRequired") readExtensionNames(value, asset_.requiredExtensions);
    if (key == "asset") {
      forEachMember(value, [&](Key name, Json member) { parseAssetMember(name, member); });
    }
  }

  std::string_view text_;
  Asset asset_;
  bool hasVersion_ = false;
  bool isWrittenByOrrery_ = false;
  std::size_t errorCount_ = 0;
  // The context of an error.
  std::uint32_t lastOffset_ = 0;
  Key lastKey_;
};

}  // namespace

Asset parseAsset(const Source& source) { return AssetParser(source).parse(); }

}  // namespace orrery::gltf
