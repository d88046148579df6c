// X3DScene and the descriptions that it returns.
/* global host, Slot, X3DFieldDefinition, fieldTypes, getNode, getNodeReference, globals,
   hashConstant, nodeListType */
/* exported addRoute, deleteRoute, getScene, listComponents, listProfiles */

class ComponentInfo {
  constructor(name, level) {
    Object.assign(this, { name, level, title: name, providerUrl: '' });
  }
}

class ProfileInfo {
  constructor(name, components) {
    Object.assign(this, { name, title: name, providerUrl: '', components });
  }
}

// X3D 4.0. orrery reads every node, whether or not it simulates it.
const fullLevels = {
  CADGeometry: 2, Core: 2, CubeMapTexturing: 3, DIS: 2, EnvironmentalEffects: 4,
  EnvironmentalSensor: 3, EventUtilities: 1, Followers: 1, Geometry2D: 2, Geometry3D: 4,
  Geospatial: 2, Grouping: 3, HAnim: 3, Interpolation: 5, KeyDeviceSensor: 2, Layering: 1,
  Layout: 2, Lighting: 3, Navigation: 3, Networking: 4, NURBS: 4, ParticleSystems: 3, Picking: 3,
  PointingDeviceSensor: 1, Rendering: 5, RigidBodyPhysics: 2, Scripting: 1, Shaders: 1, Shape: 4,
  Sound: 2, Text: 1, TextureProjection: 2, Texturing: 3, Texturing3D: 2, Time: 2,
  VolumeRendering: 4,
};
const interchangeLevels = {
  Core: 1, EnvironmentalEffects: 1, Geometry3D: 2, Grouping: 1, Interpolation: 2, Lighting: 1,
  Navigation: 1, Networking: 1, Rendering: 3, Shape: 1, Texturing: 2, Time: 1,
};
const interactiveLevels = {
  ...interchangeLevels, EnvironmentalSensor: 1, EventUtilities: 1, Geometry3D: 3, Grouping: 2,
  KeyDeviceSensor: 1, Lighting: 2, Networking: 2, PointingDeviceSensor: 1,
};
const immersiveLevels = {
  ...interactiveLevels, Core: 2, EnvironmentalEffects: 2, EnvironmentalSensor: 2, Geometry2D: 1,
  Geometry3D: 4, KeyDeviceSensor: 2, Navigation: 2, Networking: 3, Scripting: 1, Shape: 2,
  Sound: 1, Text: 1, Texturing: 3,
};
const levelsByProfile = {
  Core: { Core: 1 },
  Interchange: interchangeLevels,
  CADInterchange: {
    CADGeometry: 2, Core: 1, Grouping: 1, Lighting: 1, Navigation: 2, Networking: 2, Rendering: 4,
    Shaders: 1, Shape: 2, Texturing: 2,
  },
  Interactive: interactiveLevels,
  Immersive: immersiveLevels,
  Full: fullLevels,
};

function listComponents(levels = fullLevels) {
  return Object.entries(levels).map(([name, level]) => new ComponentInfo(name, level));
}

function listProfiles() {
  return Object.entries(levelsByProfile)
    .map(([name, levels]) => new ProfileInfo(name, listComponents(levels)));
}

class X3DRoute {
  constructor(sourceNode, sourceField, destinationNode, destinationField) {
    Object.assign(this, { sourceNode, sourceField, destinationNode, destinationField });
  }
}

function addRoute(sourceNode, sourceField, destinationNode, destinationField) {
  host.addRoute(getNodeReference(sourceNode), String(sourceField),
    getNodeReference(destinationNode), String(destinationField));
  return new X3DRoute(sourceNode, sourceField, destinationNode, destinationField);
}

/** Takes an X3DRoute, or the arguments of addRoute. */
function deleteRoute(...args) {
  const route = args.length === 1 ? args[0] : new X3DRoute(...args);
  host.deleteRoute(getNodeReference(route.sourceNode), String(route.sourceField),
    getNodeReference(route.destinationNode), String(route.destinationField));
}

class X3DProtoDeclaration {
  constructor({ name, fields }) {
    this.name = name;
    this.fields = fields.map((field) => new X3DFieldDefinition(field));
    this.isExternProto = false;
  }

  newInstance() { return getNode(host.createProto(this.name)); }
}

class X3DExternProtoDeclaration extends X3DProtoDeclaration {
  constructor(description) {
    super(description);
    this.isExternProto = true;
    this.urls = new fieldTypes.MFString.Class(description.urls);
    this.loadState = hashConstant('COMPLETE_STATE');
  }

  loadNow() {}
}

/** Names that the Script has defined or removed, over those of the file. */
class NameTable {
  constructor(findInFile) {
    this.findInFile = findInFile;
    this.nodes = new Map();
  }

  getNode(name) {
    const node = this.nodes.has(name) ? this.nodes.get(name) : getNode(this.findInFile(name));
    if (node === null) throw new TypeError(`no node is named '${name}'`);
    return node;
  }

  setNode(name, node) { this.nodes.set(name, getNode(getNodeReference(node))); }
}

class X3DExecutionContext {
  constructor(reference, description) {
    const { specificationVersion, encoding, profile, components, metadata } = description;
    Object.assign(this, { specificationVersion, encoding, worldURL: host.getWorldUrl() });
    this.components = components.map(([name, level]) => new ComponentInfo(name, level));
    Object.defineProperties(this, {
      _reference: { value: reference },
      _profileName: { value: profile },
      _metadata: { value: new Map(metadata.reverse()) },
      _rootSlot: { value: new Slot(host.openRootSlot(reference), nodeListType) },
      _names: { value: new NameTable((name) => host.findNamedNode(reference, name)) },
      _exports: { value: new NameTable((name) => host.findExportedNode(reference, name)) },
    });
  }

  get profile() {
    const name = this._profileName;
    return name ? new ProfileInfo(name, listComponents(levelsByProfile[name] ?? {})) : null;
  }

  get rootNodes() { return this._rootSlot.read(); }

  set rootNodes(nodes) { this._rootSlot.write(nodes); }

  get protos() {
    return JSON.parse(host.listPrototypes(this._reference))
      .filter((entry) => !entry.urls).map((entry) => new X3DProtoDeclaration(entry));
  }

  get externprotos() {
    return JSON.parse(host.listPrototypes(this._reference))
      .filter((entry) => entry.urls).map((entry) => new X3DExternProtoDeclaration(entry));
  }

  get routes() {
    return JSON.parse(host.listRoutes(this._reference)).map(([from, fromField, to, toField]) =>
      new X3DRoute(getNode(from), fromField, getNode(to), toField));
  }

  getRootNodes() { return this.rootNodes; }

  addRootNode(node) { this.rootNodes.push(node); }

  removeRootNode(node) { this.rootNodes = this.rootNodes.filter((root) => root !== node); }

  createNode(typeName) { return getNode(host.createNode(String(typeName))); }

  createProto(name) { return getNode(host.createProto(String(name))); }

  addRoute(...args) { return addRoute(...args); }

  deleteRoute(...args) { deleteRoute(...args); }

  getNamedNode(name) { return this._names.getNode(String(name)); }

  updateNamedNode(name, node) {
    host.setNodeName(getNodeReference(node), String(name));
    this._names.setNode(String(name), node);
  }

  addNamedNode(name, node) { this.updateNamedNode(name, node); }

  removeNamedNode(name) { this._names.setNode(String(name), null); }

  getImportedNode(name) { return this.getNamedNode(name); }

  updateImportedNode(name, node) { this._names.setNode(String(name), node); }

  removeImportedNode(name) { this.removeNamedNode(name); }

  getExportedNode(name) { return this._exports.getNode(String(name)); }

  updateExportedNode(name, node) { this._exports.setNode(String(name), node); }

  removeExportedNode(name) { this._exports.setNode(String(name), null); }

  getMetaData(name) { return this._metadata.get(String(name)); }

  setMetaData(name, value) { this._metadata.set(String(name), String(value)); }

  removeMetaData(name) { this._metadata.delete(String(name)); }

  getWorldURL() { return this.worldURL; }

  toXMLString() { return host.getSceneText(this._reference); }

  toVRMLString() { return host.getSceneText(this._reference); }
}

class X3DScene extends X3DExecutionContext {}

/** The scope that contains the node `reference`. */
function getScene(reference) {
  const scenes = host.getState().scenes ??= new Map();
  // Each scope has one root slot.
  const key = host.openRootSlot(reference);
  if (!scenes.has(key)) {
    const description = JSON.parse(host.describeScene(reference));
    const Scene = description.isPrototype ? X3DExecutionContext : X3DScene;
    scenes.set(key, new Scene(reference, description));
  }
  return scenes.get(key);
}

Object.assign(globals, {
  ComponentInfo, ProfileInfo, X3DExecutionContext, X3DExternProtoDeclaration, X3DFieldDefinition,
  X3DProtoDeclaration, X3DRoute, X3DScene,
});
