// An animation becomes a TimeSensor whose cycle ends at the last key. Each channel becomes an
// interpolator, or one for each scalar field that it drives.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <tuple>

#include "base/strings.hpp"
#include "formats/gltf/conversion.hpp"

namespace orrery::gltf {
namespace {

/// A field that is driven by consecutive components of each key's value.
struct FieldTarget {
  Span node;
  const char* field;
  TargetKind kind;
  std::uint32_t firstComponent = 0;
};

struct ChannelTargets {
  std::size_t valueWidth = 0;  ///< The number of components in each key's value.
  std::vector<FieldTarget> fields{};
};

/// Removes `prefix` and a decimal index from the start of `pointer`.
std::optional<std::uint32_t> consumeIndex(std::string_view& pointer, std::string_view prefix) {
  if (!pointer.starts_with(prefix)) return {};
  std::uint32_t index = 0;
  const char* end = pointer.data() + pointer.size();
  const auto [rest, error] = std::from_chars(pointer.data() + prefix.size(), end, index);
  if (error != std::errc()) return {};
  pointer = {rest, end};
  return index;
}

class AnimationWriter {
 public:
  AnimationWriter(NodeWriter& writer, NameTable& names)
      : writer_(writer), values_(writer.getValues()), asset_(writer.getAsset()), names_(names) {}

  void write(const Animation& animation, Span timer) {
    // Each key is a fraction of the duration, so an error here affects every channel.
    double duration = 0;
    std::vector<Diagnostic> timerErrors;
    for (const Channel& channel : animation.channels) {
      auto error = writer_.captureError([&] {
        const Sampler& sampler = asset_.resolve(channel.sampler, animation.samplers, "samplers");
        duration = std::max(duration, getEndTime(sampler.input));
      });
      if (error) timerErrors.push_back(std::move(*error));
    }
    // A TimeSensor cannot have a cycle of 0, which an animation of single keys has.
    constexpr double minDuration = 0.001;
    duration = duration > 0 ? recoverDecimal(duration) : minDuration;

    writer_.beginNode("TimeSensor", animation.offset, timer);
    writer_.setNumber("cycleInterval", duration);
    if (!animation.autoplays) writer_.setNumber("startTime", -2 * duration);
    for (Diagnostic& error : timerErrors) writer_.getBuilder().addDiagnostic(std::move(error));
    writer_.endNode();

    interpolators_.clear();
    for (const Channel& channel : animation.channels) {
      ChannelTargets targets;
      const Sampler* sampler = channel.sampler.index < animation.samplers.size()
                                   ? &animation.samplers[channel.sampler.index]
                                   : nullptr;
      // The target is unknown, so the error could affect any value.
      if (auto error = writer_.captureError([&] { targets = resolveTargets(channel, sampler); })) {
        writer_.getDocument().errors.push_back(std::move(*error));
      }
      if (!targets.fields.empty()) writeChannel(channel, sampler, targets, timer, duration);
    }
  }

 private:
  double getEndTime(Reference input) {
    if (const auto found = endTimes_.find(input.index); found != endTimes_.end()) {
      return found->second;
    }
    const Accessor& accessor = asset_.getAccessor(input);
    if (!accessor.sparse && !accessor.isNormalized) return values_.accessors.readLastNumber(input);
    // These are decoded whole.
    values_.animationNumberCount += static_cast<double>(accessor.count);
    values_.accessors.checkNumberCount(values_.animationNumberCount, input.offset);
    return endTimes_[input.index] = values_.accessors.readLastNumber(input);
  }

  /// The number of output components for each key, or 0 if the accessors do not match.
  [[nodiscard]] std::size_t computeValueWidth(const Sampler& sampler) const {
    const Accessor& output = asset_.getAccessor(sampler.output);
    const std::uint64_t valueCount = asset_.getAccessor(sampler.input).count *
                                     (sampler.interpolation == Interpolation::cubicSpline ? 3 : 1);
    if (valueCount == 0 || output.count % valueCount != 0) return 0;
    return output.count / valueCount * output.width;
  }

  /// Bounds the nodes that channels with many components expand to.
  void countScalarTargets(std::size_t count, std::uint32_t offset) {
    const std::size_t maxCount = 100'000 + values_.accessors.getInputByteCount() / 4;
    scalarTargetCount_ += count;
    if (scalarTargetCount_ <= maxCount) return;
    asset_.fail(offset, "limit",
                fmt::format("the animations drive over {} morph weights and properties", maxCount));
  }

  void addWeightTargets(ChannelTargets& targets, std::uint32_t node, std::uint32_t firstTarget,
                        std::uint32_t offset) {
    countScalarTargets(targets.valueWidth, offset);
    for (std::uint32_t component = 0; component < targets.valueWidth; ++component) {
      const std::uint32_t target = firstTarget + component;
      Span& name = names_.morphWeights[{node, target}];
      if (name.empty()) {
        const std::string_view label = writer_.getDocument().source[names_.nodes[node]];
        name = writer_.makeUniqueName(fmt::format("{}_weight{}", label.substr(0, 200), target), {},
                                      asset_.nodes[node].offset);
      }
      targets.fields.push_back({name, "weight", TargetKind::scalar, component});
    }
  }

  /// Returns nullopt if `property` is not a property that orrery maps to a field.
  std::optional<ChannelTargets> resolveNodeTargets(Reference reference, std::string_view property) {
    const Node& node = asset_.resolve(reference, asset_.nodes, "nodes");
    const Span name = names_.nodes[reference.index];
    if (name.empty()) return ChannelTargets{};
    if (property == "translation") return {{3, {{name, "translation", TargetKind::vector}}}};
    if (property == "rotation") return {{4, {{name, "rotation", TargetKind::rotation}}}};
    if (property == "scale") return {{3, {{name, "scale", TargetKind::vector}}}};
    if (property == "extensions/KHR_node_visibility/visible") {
      return {{1, {{name, "visible", TargetKind::boolean}}}};
    }
    const std::size_t targetCount = countMorphTargets(asset_, node);
    const std::optional<std::uint32_t> index = consumeIndex(property, "weights/");
    if (property != (index ? "" : "weights")) return std::nullopt;
    if (index) asset_.checkIndex({*index, reference.offset}, targetCount, "weights");
    ChannelTargets targets{index ? 1 : targetCount};
    addWeightTargets(targets, reference.index, index.value_or(0), reference.offset);
    return targets;
  }

  ChannelTargets resolveMeshWeights(Reference reference) {
    ChannelTargets targets{asset_.resolve(reference, asset_.meshes, "meshes").targetCount};
    if (nodesByMesh_.empty()) {
      for (std::uint32_t node = 0; node < asset_.nodes.size(); ++node) {
        const bool hasOwnWeights = !asset_.nodes[node].weights.empty();
        if (names_.nodes[node].empty() || hasOwnWeights) continue;
        nodesByMesh_[asset_.nodes[node].mesh.index].push_back(node);
      }
    }
    if (targets.valueWidth == 0) return targets;
    for (const std::uint32_t node : nodesByMesh_[reference.index]) {
      addWeightTargets(targets, node, 0, reference.offset);
    }
    return targets;
  }

  std::optional<ChannelTargets> resolveMaterialTargets(Reference reference,
                                                       std::string_view property) {
    const Material& material = asset_.resolve(reference, asset_.materials, "materials");
    assignMaterialNames(writer_, names_, reference.index);
    for (const char* field : {"rotation", "translation", "scale", "center"}) {
      if (!material.textureTransform ||
          property != fmt::format("/extras/textureTransform/{}", field))
        continue;
      const TargetKind kind =
          property.ends_with("rotation") ? TargetKind::scalar : TargetKind::vector2;
      return {{getWidth(kind), {{names_.textureTransforms[reference.index], field, kind}}}};
    }
    const Span name = names_.materials[reference.index];
    if (property == "/emissiveFactor") return {{3, {{name, "emissiveColor", TargetKind::colour}}}};
    if (property != "/pbrMetallicRoughness/baseColorFactor") return std::nullopt;
    ChannelTargets targets{4, {{name, "baseColor", TargetKind::colour}}};
    if (material.isBlended) {
      targets.fields.push_back({name, "transparency", TargetKind::transparency, 3});
    }
    return targets;
  }

  /// Writes a GltfProperty for each component, unless an earlier animation has.
  ChannelTargets resolveGenericTargets(const Channel& channel, const Sampler* sampler) {
    ChannelTargets targets{std::max<std::size_t>(sampler ? computeValueWidth(*sampler) : 0, 1)};
    countScalarTargets(targets.valueWidth, channel.offset);
    for (std::uint32_t component = 0; component < targets.valueWidth; ++component) {
      std::string text = channel.path.substr(0, 300);
      if (targets.valueWidth > 1) text += fmt::format("/{}", component);
      Span& name = propertyNames_[text];
      if (name.empty()) {
        name = writer_.makeUniqueName(text, {}, channel.offset);
        writer_.beginNode("GltfProperty", channel.offset, name);
        writer_.endNode();
      }
      targets.fields.push_back({name, "value", TargetKind::scalar, component});
    }
    return targets;
  }

  ChannelTargets resolveTargets(const Channel& channel, const Sampler* sampler) {
    std::string_view path = channel.path;
    std::optional<ChannelTargets> targets;
    if (!path.starts_with('/')) {
      // The specification says to ignore a channel without a node.
      targets = channel.node ? resolveNodeTargets(channel.node, path) : ChannelTargets{};
    } else if (const auto node = consumeIndex(path, "/nodes/")) {
      targets = resolveNodeTargets({*node, channel.offset}, path.substr(path.empty() ? 0 : 1));
      if (!targets && path.starts_with("/ext")) targets = resolveGenericTargets(channel, sampler);
    } else {
      if (const auto material = consumeIndex(path, "/materials/")) {
        targets = resolveMaterialTargets({*material, channel.offset}, path);
      } else if (const auto mesh = consumeIndex(path, "/meshes/"); mesh && path == "/weights") {
        targets = resolveMeshWeights({*mesh, channel.offset});
      }
      if (!targets) targets = resolveGenericTargets(channel, sampler);
    }
    if (targets) return std::move(*targets);
    asset_.fail(
        channel.offset, "unknown-field",
        fmt::format("'{}' is not an animatable property of a node", truncateText(channel.path)));
  }

  void validateSampler(const Channel& channel, const Sampler& sampler,
                       std::size_t valueWidth) const {
    const Accessor& input = values_.accessors.validate(sampler.input, 1);
    const Accessor& output = values_.accessors.validate(sampler.output, 0);
    if (computeValueWidth(sampler) == valueWidth) return;
    const std::size_t factor = sampler.interpolation == Interpolation::cubicSpline ? 3 : 1;
    asset_.fail(sampler.offset, "key-count",
                fmt::format("the sampler has {} keys, so '{}' requires {} numbers, but its output "
                            "has {}",
                            input.count, truncateText(channel.path),
                            input.count * factor * valueWidth, output.count * output.width));
  }

  void writeChannel(const Channel& channel, const Sampler* sampler, const ChannelTargets& targets,
                    Span timer, double duration) {
    std::optional<Diagnostic> error;
    const ChannelDecoder* decoder = nullptr;
    // Without a sampler, the timer has the error.
    if (sampler != nullptr) {
      error = writer_.captureError([&] { validateSampler(channel, *sampler, targets.valueWidth); });
    }
    for (const FieldTarget& target : targets.fields) {
      // Channels that share a sampler share its interpolators.
      Span& name = interpolators_[{channel.sampler.index, target.kind, target.firstComponent,
                                   targets.valueWidth}];
      if (name.empty()) {
        name = writer_.makeInternalName(channel.offset);
        if (sampler != nullptr && !error && decoder == nullptr) {
          decoder = &values_.channelDecoders.emplace_back(
              values_, *sampler, duration, targets.valueWidth, targets.fields.size() > 1);
        }
        constexpr std::array types{"PositionInterpolator",    "PositionInterpolator2D",
                                   "OrientationInterpolator", "ColorInterpolator",
                                   "ScalarInterpolator",      "ScalarInterpolator",
                                   "BooleanSequencer"};
        writer_.beginNode(types[std::to_underlying(target.kind)], channel.offset, name);
        if (decoder != nullptr) setInterpolatorFields(target, *sampler, *decoder);
        if (error) writer_.getBuilder().addDiagnostic(*error);
        writer_.endNode();
        writer_.addRoute(channel.offset, timer, "fraction_changed", name, "set_fraction");
      }
      writer_.addRoute(channel.offset, name, "value_changed", target.node, target.field);
    }
  }

  void setInterpolatorFields(const FieldTarget& target, const Sampler& sampler,
                             const ChannelDecoder& decoder) {
    const TargetKind kind = target.kind;
    const bool isCubic = sampler.interpolation == Interpolation::cubicSpline;
    const std::size_t numbersPerKey = 1 + getWidth(kind) * (isCubic ? 3 : 1);
    values_.animationNumberCount +=
        static_cast<double>(asset_.getAccessor(sampler.input).count * numbersPerKey);
    writer_.setLazy("key", [&decoder] { return decoder.decodeKeys(); });
    writer_.setLazy("keyValue", [&decoder, kind, component = target.firstComponent] {
      return decoder.decodeKeyValues(kind, component);
    });
    if (kind == TargetKind::rotation) writer_.setLiteral("keyValueQuaternions", "true");
    if (kind == TargetKind::colour) writer_.setLiteral("RGB", "true");
    if (kind == TargetKind::boolean) {
      if (sampler.interpolation == Interpolation::step) return;
      return writer_.getBuilder().addDiagnostic(asset_.makeError(
          sampler.offset, "bad-value", "the sampler of a boolean property must be STEP"));
    }
    if (sampler.interpolation == Interpolation::step) writer_.setLiteral("interpolation", "STEP");
    if (isCubic) writer_.setLiteral("interpolation", "CUBICSPLINE");
  }

  NodeWriter& writer_;
  LazyValues& values_;
  const Asset& asset_;
  NameTable& names_;
  std::map<std::tuple<std::uint32_t, TargetKind, std::uint32_t, std::size_t>, Span> interpolators_;
  std::unordered_map<std::uint32_t, double> endTimes_;  ///< By accessor.
  std::unordered_map<std::uint32_t, std::vector<std::uint32_t>> nodesByMesh_;
  std::unordered_map<std::string, Span> propertyNames_;
  std::size_t scalarTargetCount_ = 0;
};

}  // namespace

void writeAnimations(NodeWriter& writer, NameTable& names) {
  AnimationWriter animationWriter(writer, names);
  const std::vector<Animation>& animations = writer.getAsset().animations;
  for (std::size_t index = 0; index < animations.size(); ++index) {
    const Animation& animation = animations[index];
    const Span name = names.animations[index];
    animationWriter.write(animation, name);
    writer.getBuilder().addExport({animation.offset, name, name});
    // A node or an earlier animation has taken the name.
    Source& source = writer.getDocument().source;
    if (animation.name.empty() || source[name] == animation.name) continue;
    writer.getBuilder().addExport(
        {animation.offset, name, source.addDecoded(animation.name, animation.offset)});
  }
  // X_ITE's names come last, so that those of the file take precedence.
  for (std::size_t index = 0; index < animations.size(); ++index) {
    const std::uint32_t offset = animations[index].offset;
    writer.getBuilder().addExport(
        {offset, names.animations[index],
         writer.getDocument().source.addDecoded(fmt::format("Timer{}", index + 1), offset)});
  }
}

}  // namespace orrery::gltf
