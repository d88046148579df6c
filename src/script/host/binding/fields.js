// Access to fields through the slots of the host's FieldTable, and SFNode.
//
// An object that is read from a field has a tie, `{ slot }`, so that modifying it modifies the
// field. When the field gets a new value, `slot` becomes null and the object keeps the old one.
/* global host, defineList, defineProperties, defineType, encodeValue, fieldTypes, hashConstant,
   throwTypeError, toTuple */
/* exported Slot, X3DFieldDefinition, collectEdits, createState, defineFields, dispatchEvent,
   getNode, getNodeReference, instantiateTemplate, markModified, nodeListType */

class Slot {
  /** `accumulates` is for addChildren and removeChildren, where every assignment counts. */
  constructor(index, type, accumulates = false) {
    this.index = index;
    this.type = type;
    this.object = null;
    this.tie = null;
    this.isEdited = false;
    this.accumulates = accumulates;
    this.getterCache = null;
  }

  read() {
    const type = this.type;
    const index = this.index;
    if (type.isNumber) {
      const number = host.readNumber(index, 0) ?? 0;
      return type === fieldTypes.SFBool ? number !== 0 : number;
    }
    if (!type.isObject) return type.decode(host.readValue(index), 0, null);
    if (host.refreshSlot(index) || this.object === null) {
      this.dropObject();
      this.tie = { slot: this };
      this.object = type.decode(type.isTuple ? [host.readNumber(index, 0), host.readNumber(index, 1),
        host.readNumber(index, 2), host.readNumber(index, 3)] : host.readValue(index), 0, this.tie);
    }
    return this.object;
  }

  write(value) {
    if (this.type.isTuple) {
      const tuple = value?._type === this.type ? value : toTuple(this.type, value);
      host.writeNumbers(this.index, tuple._x, tuple._y, tuple._z, tuple._w);
    } else {
      this.writeOtherType(value);
    }
    if (this.getterCache !== null) this.getterCache[0] = -1;
    if (this.object !== null && this.object !== value && !this.accumulates) this.dropObject();
  }

  writeOtherType(value) {
    const type = this.type;
    if (type.isNumber) {
      host.writeNumbers(this.index, +type.convert(value));
    } else if (this.accumulates) {
      const nodes = type.convertElements(value);
      if (!this.isEdited) this.object = [];
      for (const node of nodes) this.object.push(node);
      this.markEdited();
    } else {
      const converted = type.convertElements ? type.convertElements(value) : type.convert(value);
      host.writeValue(this.index, encodeValue(type, converted, true));
    }
  }

  dropObject() {
    if (this.tie !== null) this.tie.slot = null;
    this.object = this.tie = null;
    this.isEdited = false;
  }

  markEdited() {
    if (this.isEdited) return;
    this.isEdited = true;
    host.getState().editedSlots.push(this);
    host.markEdited(this.index);
  }
}

function markModified(tie) {
  const slot = tie === null ? null : tie.slot;
  if (slot === null) return;
  if (slot.type.isTuple) {
    slot.write(slot.object);
  } else {
    slot.markEdited();
  }
}

/** Passes the lists and matrices that were modified in place to the host. */
function collectEdits() {
  for (const slot of host.getState().editedSlots.splice(0)) {
    if (!slot.isEdited) continue;
    slot.isEdited = false;
    host.writeValue(slot.index, encodeValue(slot.type, slot.object, true));
  }
}

function parseFields(strings) {
  const fields = [];
  for (let i = 0; i < strings.length; i += 4) {
    const [name, synonym, typeName, access] = strings.slice(i, i + 4);
    fields.push({ name, synonym, typeName, access });
  }
  return fields;
}

// The Script

function createState(global) {
  return {
    global, node: -1, mutates: true, growsOnRead: false, slots: [], editedSlots: [], nodes: null,
    scenes: null, variables: null,
  };
}

/** Returns the declared fields. See `wrapItems` for `mutates` and `growsOnRead`. */
function openOwnSlots(node, mutates, growsOnRead) {
  const state = host.getState();
  state.node = node;
  state.mutates = mutates;
  state.growsOnRead = growsOnRead;
  const fields = parseFields(host.listDeclaredFields());
  fields.forEach(({ typeName }, index) => {
    state.slots[index] ??= new Slot(index, fieldTypes[typeName]);
  });
  return fields;
}

/** Makes the declared fields global variables. */
function defineFields(node, mutates, growsOnRead) {
  const { global, slots } = host.getState();
  const fields = openOwnSlots(node, mutates, growsOnRead);
  fields.forEach(({ name, access }, index) => {
    if (access === 'inputOnly') return;
    const slot = slots[index];
    const accessor = {
      get: host.memoizeGetter(() => slot.read(), slot.getterCache ??= [-1, null]),
      set: (value) => slot.write(value),
      configurable: true,
    };
    Reflect.defineProperty(global, name, accessor);
    if (access === 'inputOutput' && !fields.some((field) => field.name === `${name}_changed`)) {
      Reflect.defineProperty(global, `${name}_changed`, accessor);
    }
  });
}

/** By the names of the declared fields. */
const fieldPrototypes = new Map();

/** Runs the top level of a CodeTemplate, which accesses the fields through an object. */
function instantiateTemplate(node, mutates, growsOnRead, template) {
  const state = host.getState();
  const names = openOwnSlots(node, mutates, growsOnRead).map((field) => field.name);
  const key = names.join(' ');
  if (!fieldPrototypes.has(key)) {
    fieldPrototypes.set(key, Object.create(null, Object.fromEntries(names.map((name, index) => [
      name,
      { get() { return this.$slots[index].read(); }, set(value) { this.$slots[index].write(value); } },
    ]))));
  }
  const fields = Object.create(fieldPrototypes.get(key));
  fields.$slots = state.slots;
  state.variables = template(fields, ...host.listTemplateConstants().map(Number));
}

function dispatchEvent(handler, index, time, x, y, z, w) {
  const type = host.getState().slots[index].type;
  const value =
    type.isTuple ? new type.Class(x, y, z, w) : type.decode(host.readEvent(index), 0, null);
  handler.call(this, value, time);
}

// Nodes

function SFNode(source) {
  if (typeof source === 'string' || source instanceof String) {
    const roots = new Slot(host.openRootSlot(host.createFromText(String(source))), nodeListType).read();
    if (roots.length === 0) throw new TypeError('the text contains no node');
    return roots[0];
  }
  // `new SFNode()` must be an object, and stands for NULL.
  return nodeType.convert(source) ?? (new.target ? Object.create(nullNodePrototype) : null);
}

/** `this` at the top level stands for the Script's node, as in addRoute(timer, 'time', this, 'f'). */
function getNodeReference(value) {
  if (value === null || value === undefined) return -1;
  if (value._type === nodeType) return value._reference;
  const state = host.getState();
  return value === state.global ? state.node : throwTypeError(nodeType, value);
}

const nodeType = defineType({
  name: 'SFNode',
  width: 1,
  isObject: false,
  convert: (value) => getNode(getNodeReference(value)),
  decode: (data, offset) => getNode(data[offset] ?? -1),
  encode(node, data) { if (node !== null) data.push(node._reference); },
}, SFNode);

const nullNodePrototype = Object.create(SFNode.prototype, {
  _reference: { value: -1 },
  toString: { value: () => 'NULL' },
});

const nodeListType = defineList({
  ...nodeType,
  encode(node, data) { data.push(node === null ? -1 : node._reference); },
});
defineProperties(nodeListType.Class.prototype, { toString: Array.prototype.join });

class X3DFieldDefinition {
  constructor({ name, typeName, access }) {
    this.name = name;
    this.accessType = hashConstant(access);
    this.dataType = hashConstant(typeName);
  }
}

// The standards allow the text of a node to omit its fields.
defineProperties(SFNode.prototype, {
  getNodeName() { return host.getNodeName(this._reference); },
  getNodeTypeName() { return host.getNodeTypeName(this._reference); },
  getNodeType() { return new fieldTypes.MFInt32.Class(hashConstant(this.getNodeTypeName())); },
  getFieldDefinitions() {
    return parseFields(host.listFields(this._reference)).map((field) => new X3DFieldDefinition(field));
  },
  toString() { return `${this.getNodeTypeName()} { }`; },
  toVRMLString() { return this.toString(); },
  toXMLString() { return `<${this.getNodeTypeName()}/>`; },
  dispose() {},
});

function openNodeSlot(node, fieldIndex, { name, typeName, access }) {
  const index = host.openSlot(node._reference, fieldIndex);
  const accumulates = access === 'inputOnly' && typeName === 'MFNode' &&
    (name === 'addChildren' || name === 'removeChildren');
  const slot = host.getState().slots[index] ??= new Slot(index, fieldTypes[typeName], accumulates);
  node._slots[fieldIndex] = slot;
  return slot;
}

/** The class of the nodes of one type, whose prototype has an accessor for each field name. */
function defineNodeClass(reference) {
  function Node(nodeReference) {
    Object.defineProperties(this, { _reference: { value: nodeReference }, _slots: { value: [] } });
  }
  Node.prototype = Object.create(SFNode.prototype);
  const isScript = host.getNodeTypeName(reference) === 'Script';
  const aliases = [];
  const names = [];
  parseFields(host.listFields(reference)).forEach((field, index) => {
    const accessor = {
      get() {
        if (field.access === 'inputOnly') return undefined;
        return (this._slots[index] ?? openNodeSlot(this, index, field)).read();
      },
      set(value) {
        const slot = this._slots[index] ?? openNodeSlot(this, index, field);
        slot.write(value);
        if (isScript) host.markAddressed(slot.index);
      },
      configurable: true,
    };
    for (const name of field.synonym ? [field.name, field.synonym] : [field.name]) {
      names.unshift([name, { ...accessor, enumerable: name === field.name }]);
      if (field.access !== 'inputOutput') continue;
      aliases.push([`set_${name}`, accessor], [`${name}_changed`, accessor]);
    }
  });
  // A field's own name takes precedence over an alias, and an earlier field over a later one.
  for (const [name, accessor] of [...aliases, ...names]) {
    Object.defineProperty(Node.prototype, name, accessor);
  }
  return Node;
}

const nodeClasses = [];

/** Each Script has one object for each node, so that `===` compares nodes. */
function getNode(reference) {
  if (reference < 0) return null;
  const nodes = host.getState().nodes ??= new Map();
  let node = nodes.get(reference);
  if (node === undefined) {
    const Node = nodeClasses[host.getTypeNumber(reference)] ??= defineNodeClass(reference);
    node = new Node(reference);
    nodes.set(reference, node);
  }
  return node;
}
