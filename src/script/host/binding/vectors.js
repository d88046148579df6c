// SFVec2f to SFVec4d, SFColor, SFColorRGBA and SFRotation. Each stores four numbers, of which the
// unused ones are 0. `_tie` links a value to the field that it was read from; see fields.js.
/* global host, defineProperties, defineType, fieldTypes, markModified, throwTypeError */
/* exported setComponents, toTuple */

/** `value` if it is a tuple with enough numbers. Browsers also accept Arrays and plain objects. */
function toTuple(type, value) {
  if (typeof value !== 'object' || value === null) throwTypeError(type, value);
  if (value._width >= type.width) return value;
  const numbers = type.componentNames.map((name, i) => {
    const key = name in value ? name : i;
    return key in value && value._width === undefined ? +value[key] : throwTypeError(type, value);
  });
  return new type.Class(numbers[0], numbers[1], numbers[2], numbers[3]);
}

function setComponents(tuple, numbers) {
  const count = Math.min(tuple._width, numbers.length);
  for (let i = 0; i < count; ++i) tuple[storageNames[i]] = numbers[i];
  markModified(tuple._tie);
}

const storageNames = ['_x', '_y', '_z', '_w'];
const componentAccessors = [
  { get() { return this._x; }, set(value) { this._x = +value; markModified(this._tie); } },
  { get() { return this._y; }, set(value) { this._y = +value; markModified(this._tie); } },
  { get() { return this._z; }, set(value) { this._z = +value; markModified(this._tie); } },
  { get() { return this._w; }, set(value) { this._w = +value; markModified(this._tie); } },
];

function* iterateComponents() {
  for (let i = 0; i < this._width; ++i) yield this[i];
}

/** `fromObjects` handles the constructor calls whose first argument is a tuple. */
function defineTuple(name, componentNames, defaultZ, defaultW, fromObjects = toTuple) {
  const width = componentNames.length;
  function Tuple(x, y, z, w) {
    if (new.target === undefined) return new Tuple(x, y, z, w);
    if (typeof x === 'object' && x?._width !== undefined) {
      ({ _x: x, _y: y, _z: z, _w: w } = fromObjects(type, x, y));
    }
    this._x = x === undefined ? 0 : +x;
    this._y = y === undefined ? 0 : +y;
    this._z = z === undefined || width < 3 ? defaultZ : +z;
    this._w = w === undefined || width < 4 ? defaultW : +w;
    this._tie = null;
  }
  const type = defineType({
    name,
    width,
    isObject: true,
    isTuple: true,
    componentNames,
    convert(value) {
      const tuple = toTuple(type, value);
      return new Tuple(tuple._x, tuple._y, tuple._z, tuple._w);
    },
    decode(data, offset, tie) {
      const tuple = new Tuple(data[offset], data[offset + 1], data[offset + 2], data[offset + 3]);
      tuple._tie = tie;
      return tuple;
    },
    encode(tuple, data) {
      data.push(tuple._x, tuple._y);
      if (width > 2) data.push(tuple._z);
      if (width > 3) data.push(tuple._w);
    },
  }, Tuple);
  Object.defineProperty(Tuple.prototype, '_width', { value: width });
  componentNames.forEach((componentName, i) => {
    for (const key of [componentName, i]) {
      Object.defineProperty(Tuple.prototype, key, { ...componentAccessors[i], configurable: true });
    }
  });
  Object.defineProperty(Tuple.prototype, Symbol.iterator, { value: iterateComponents });
  defineProperties(Tuple.prototype, {
    toJSON() { return Object.fromEntries(componentNames.map((key) => [key, this[key]])); },
  });
  return type;
}

function defineVector(name, width) {
  const type = defineTuple(name, ['x', 'y', 'z', 'w'].slice(0, width), 0, width === 4 ? 1 : 0);
  const Vector = type.Class;
  const toVector = (value) => (value?._type === type ? value : type.convert(value));
  const combine = (a, b, operation) => new Vector(operation(a._x, b._x), operation(a._y, b._y),
    operation(a._z, b._z), operation(a._w, b._w));
  const computeDot = (a, b) => (a._x * b._x + a._y * b._y) + (a._z * b._z + a._w * b._w);
  defineProperties(Vector.prototype, {
    add(other) {
      const b = toVector(other);
      return new Vector(this._x + b._x, this._y + b._y, this._z + b._z, this._w + b._w);
    },
    subtract(other) {
      const b = toVector(other);
      return new Vector(this._x - b._x, this._y - b._y, this._z - b._z, this._w - b._w);
    },
    multiply(s) { return new Vector(this._x * s, this._y * s, this._z * s, this._w * s); },
    divide(s) { return new Vector(this._x / s, this._y / s, this._z / s, this._w / s); },
    multVec(other) { return combine(this, toVector(other), (a, b) => a * b); },
    divVec(other) { return combine(this, toVector(other), (a, b) => a / b); },
    negate() { return new Vector(0 - this._x, 0 - this._y, 0 - this._z, 0 - this._w); },
    inverse() { return combine(this, this, (a) => 1 / a); },
    abs() { return combine(this, this, Math.abs); },
    min(other) { return combine(this, toVector(other), Math.min); },
    max(other) { return combine(this, toVector(other), Math.max); },
    clamp(low, high) { return this.max(low).min(high); },
    lerp(other, t) { return combine(this, toVector(other), (a, b) => a * (1 - t) + b * t); },
    dot(other) { return computeDot(this, toVector(other)); },
    length() { return Math.sqrt(computeDot(this, this)); },
    distance(other) { return this.subtract(other).length(); },
    normalize() { return this.divide(this.length() || 1); },
  });
  if (width !== 3) return;
  defineProperties(Vector.prototype, {
    cross(other) {
      const b = toVector(other);
      return new Vector(this._y * b._z - b._y * this._z, this._z * b._x - b._z * this._x,
        this._x * b._y - b._x * this._y);
    },
  });
}

for (const width of [2, 3, 4]) {
  for (const precision of 'fd') defineVector(`SFVec${width}${precision}`, width);
}

// Hues are in radians.
for (const type of [defineTuple('SFColor', ['r', 'g', 'b'], 0, 0),
  defineTuple('SFColorRGBA', ['r', 'g', 'b', 'a'], 0, 0)]) {
  defineProperties(type.Class.prototype, {
    getHSV() { return host.convertRgbToHsv(this._x, this._y, this._z); },
    setHSV(h, s, v) { setComponents(this, host.convertHsvToRgb(+h, +s, +v)); },
    lerp(other, t) {
      const b = toTuple(type, other);
      const rgb = host.interpolateColors(this._x, this._y, this._z, b._x, b._y, b._z, +t);
      return new type.Class(rgb[0], rgb[1], rgb[2], this._w * (1 - t) + b._w * t);
    },
  });
}
defineProperties(fieldTypes.SFColorRGBA.Class.prototype, {
  getHSVA() { return [...this.getHSV(), this._w]; },
  setHSVA(h, s, v, a) { setComponents(this, [...host.convertHsvToRgb(+h, +s, +v), +a]); },
});

// A rotation keeps the axis and angle that it was given. Results are normalized.
const rotationType = defineTuple('SFRotation', ['x', 'y', 'z', 'angle'], 1, 0,
  (type, first, second) => {
    if (second === undefined) return toTuple(type, first);
    const a = toTuple(fieldTypes.SFVec3f, first);
    if (second?._width === undefined) return new type.Class(a._x, a._y, a._z, +second);
    const b = toTuple(fieldTypes.SFVec3f, second);
    return toRotation(host.computeRotationBetween(a._x, a._y, a._z, b._x, b._y, b._z));
  });

function toRotation(numbers) { return rotationType.decode(numbers, 0, null); }

defineProperties(rotationType.Class.prototype, {
  getAxis() { return new fieldTypes.SFVec3f.Class(this._x, this._y, this._z); },
  setAxis(axis) {
    const v = toTuple(fieldTypes.SFVec3f, axis);
    setComponents(this, [v._x, v._y, v._z]);
  },
  inverse() { return toRotation(host.invertRotation(this._x, this._y, this._z, this._w)); },
  multiply(other) {
    const b = toTuple(rotationType, other);
    return toRotation(
      host.multiplyRotations(this._x, this._y, this._z, this._w, b._x, b._y, b._z, b._w));
  },
  multVec(vector) {
    const type = vector?._type === fieldTypes.SFVec3d ? fieldTypes.SFVec3d : fieldTypes.SFVec3f;
    const v = toTuple(type, vector);
    return type.decode(
      host.rotateVector(this._x, this._y, this._z, this._w, v._x, v._y, v._z), 0, null);
  },
  slerp(other, t) {
    const b = toTuple(rotationType, other);
    return toRotation(
      host.interpolateRotations(this._x, this._y, this._z, this._w, b._x, b._y, b._z, b._w, +t));
  },
  getMatrix() {
    return fieldTypes.SFMatrix3f.decode(host.convertRotationToMatrix(...this), 0, null);
  },
  setMatrix(matrix) {
    setComponents(this, host.convertMatrixToRotation(...fieldTypes.SFMatrix3f.convert(matrix)._m));
  },
});
