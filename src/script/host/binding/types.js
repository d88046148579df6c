// The field types, and the classes of those that are JavaScript primitives.
// The files of this directory are concatenated into the body of one function of `host`.
/* global host */
/* exported defineProperties, defineType, encodeValue, fieldTypes, globals, hashConstant, throwTypeError */

// The binding can share a realm with a Script, which may declare its own Map or Reflect.
/* eslint-disable no-redeclare */
const {
  Array, ArrayBuffer, Boolean, Float64Array, JSON, Map, Number, Object, Proxy, Reflect, Set, String,
  Symbol, TypeError,
} = globalThis;
/* eslint-enable no-redeclare */
/* exported Array, ArrayBuffer, JSON, Map, Number, Reflect, Symbol */

/** The global variables that a Script's realm defines on first use. */
const globals = Object.create(null);

/**
 * By name. Each type has:
 * - `convert(value)`: a copy of any acceptable value, as this type;
 * - `decode(data, offset, tie)`: the value that starts at `offset` of the host's numbers or strings;
 * - `encode(value, data)`: appends the numbers or strings of a converted value;
 * - `width`: the number of those for an SF type, or 0 if it varies;
 * - `isObject`: whether a value can be modified in place.
 */
const fieldTypes = Object.create(null);

/** Copies methods and accessors to `target`, where `for in` does not list them. */
function defineProperties(target, properties) {
  for (const [name, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(properties))) {
    descriptor.enumerable = false;
    Object.defineProperty(target, name, descriptor);
  }
}

function throwTypeError(type, value) {
  const actual = value?._type ? `an ${value._type.name}` : String(value).slice(0, 60);
  throw new TypeError(`expected an ${type.name}, but got ${actual}`);
}

/** The data of any acceptable value, in the form that host functions take. */
function encodeValue(type, value, isConverted = false) {
  const data = [];
  type.encode(isConverted ? value : type.convert(value), data);
  return type.holdsStrings ? data : new Float64Array(data);
}

/** The standard leaves the values open. These FNV-1a hashes differ for all of its names. */
function hashConstant(name) {
  let hash = 2166136261;
  for (let i = 0; i < name.length; ++i) hash = Math.imul(hash ^ name.charCodeAt(i), 16777619);
  return hash >>> 1;
}

const commonMethods = {
  toString() { return host.formatValue(this._type.name, encodeValue(this._type, this, true)); },
  equals(other) {
    const own = encodeValue(this._type, this, true);
    const others = encodeValue(this._type, other);
    return own.length === others.length && own.every((item, i) => item === others[i]);
  },
  copy() { return this._type.convert(this); },
  getType() { return hashConstant(this._type.name); },
  getTypeName() { return this._type.name; },
  isReadable() { return true; },
  isWritable() { return true; },
};

/** `className` differs from `type.name` for the matrix classes that are not field types. */
function defineType(type, Class, className = type.name) {
  Object.defineProperty(Class, 'name', { value: className });
  defineProperties(Class.prototype, commonMethods);
  Object.defineProperty(Class.prototype, '_type', { value: type });
  globals[className] = type.Class = Class;
  if (className === type.name) fieldTypes[className] = type;
  return type;
}

function definePrimitive(name, zero, convert, fromData = (item) => item) {
  defineType({
    name,
    width: 1,
    isObject: false,
    isNumber: name !== 'SFString',
    holdsStrings: name === 'SFString',
    convert,
    decode: (data, offset) => (offset < data.length ? fromData(data[offset]) : zero),
    encode(value, data) { data.push(value); },
  }, function (value) {
    const converted = value === undefined || value === null ? zero : convert(value);
    return new.target ? Object(converted) : converted;
  });
}

// `new SFBool(false)` is an object, and so would be true.
definePrimitive('SFBool', false, (value) => Boolean(value?.valueOf ? value.valueOf() : value),
  (number) => number !== 0);
definePrimitive('SFInt32', 0, (value) => value | 0);
for (const name of ['SFFloat', 'SFDouble', 'SFTime']) definePrimitive(name, 0, (value) => +value);
definePrimitive('SFString', '', (value) => String(value));

const namedConstants = new Set(['initializeOnly', 'inputOnly', 'outputOnly', 'inputOutput',
  'field', 'eventIn', 'eventOut', 'exposedField', 'CONNECTION_ERROR']);

globals.X3DConstants = new Proxy({}, {
  get(target, name) {
    if (typeof name === 'symbol' || name in target) return target[name];
    if (namedConstants.has(name) || name in fieldTypes || name.endsWith('_STATE') ||
        name.endsWith('_EVENT') || host.isNodeTypeName(name)) {
      return hashConstant(name);
    }
    throw new TypeError(`X3DConstants.${name} is not supported`);
  },
});
