// Writes the animations of a Model as TimeSensors, interpolators and ROUTEs.
#pragma once

#include <map>
#include <pugixml.hpp>
#include <set>

#include "tools/bake/model.hpp"

namespace orrery::bake {

class X3dAnimationWriter {
 public:
  /// Reserves the names of the model's nodes.
  explicit X3dAnimationWriter(const Model& model);

  /// `baseName`, with a suffix if a node, or an earlier result, has that name.
  [[nodiscard]] std::string makeUniqueName(const std::string& baseName);
  /// Routes an interpolator of `nodeType` to `field` of `target`, which gets a DEF if it has none.
  void addChannel(std::size_t animation, const char* nodeType, const KeyChannel& keys,
                  std::string keyValues, pugi::xml_node target, const char* field);
  /// Appends the nodes and ROUTEs to `scene`.
  void write(pugi::xml_node scene);

 private:
  struct Channel {
    const char* nodeType;
    std::string keys, keyValues, target;
    const char* field;
  };

  [[nodiscard]] bool startsOnLoad(const ModelAnimation& animation) const;
  [[nodiscard]] bool haveCommonTarget(std::size_t first, std::size_t second) const;
  void addStartSensor(pugi::xml_node scene, std::size_t animation,
                      std::span<const std::string> timerNames);

  const Model& model_;
  std::map<std::string, std::size_t> nameUseCounts_;
  std::vector<std::vector<Channel>> channels_;                          ///< For each animation.
  std::vector<std::set<std::pair<std::string, std::string>>> targets_;  ///< Node and field names.
};

/// Appends an element with the given attributes, except those whose value is empty.
pugi::xml_node appendX3dElement(
    pugi::xml_node parent, const char* name,
    std::initializer_list<std::pair<const char*, std::string>> attributes = {});

}  // namespace orrery::bake
