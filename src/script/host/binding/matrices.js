// SFMatrix3f to SFMatrix4d, whose index is that of a number, and X3DMatrix3, X3DMatrix4 and
// VrmlMatrix, whose index is that of a row. Vectors are rows. A 3x3 matrix acts on the XY plane.
/* global host, defineProperties, defineType, fieldTypes, markModified, setComponents,
   throwTypeError, toTuple */

const identityNumbers = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
/** The indices of the numbers of a 3x3 matrix among those of a 4x4 one. */
const planarIndices = [0, 1, 3, 4, 5, 7, 12, 13, 15];

function setMatrixNumber(matrix, index, value) {
  matrix._m[index] = +value;
  markModified(matrix._tie);
}

/** The class of the rows of a matrix, which are views of it. */
function defineRowClass(order) {
  class MatrixRow {
    constructor(matrix, row) {
      Object.defineProperties(this, { _matrix: { value: matrix }, _offset: { value: row * order } });
    }

    get length() { return order; }

    toString() { return Array.from(this).join(' '); }
  }
  for (let column = 0; column < order; ++column) {
    Object.defineProperty(MatrixRow.prototype, column, {
      get() { return this._matrix._m[this._offset + column]; },
      set(value) { setMatrixNumber(this._matrix, this._offset + column, value); },
    });
  }
  return MatrixRow;
}

function defineIndices(prototype, order, hasRows) {
  const MatrixRow = hasRows ? defineRowClass(order) : null;
  for (let index = 0; index < (hasRows ? order : order * order); ++index) {
    Object.defineProperty(prototype, index, hasRows ? {
      get() { return new MatrixRow(this, index); },
      set(row) {
        Array.from({ length: order }, (_, column) => row[column])
          .forEach((value, column) => setMatrixNumber(this, index * order + column, value));
      },
    } : {
      get() { return this._m[index]; },
      set(value) { setMatrixNumber(this, index, value); },
    });
  }
}

function defineMatrix(className, order, precision) {
  const width = order * order;
  const isPlanar = order === 3;
  const pointType = fieldTypes[`SFVec${order - 1}${precision}`];
  const reduce = (numbers) => (isPlanar ? planarIndices.map((i) => numbers[i]) : numbers);
  const expand = (numbers) => (isPlanar ?
    identityNumbers.map((number, i) => numbers[planarIndices.indexOf(i)] ?? number) : numbers);

  function getNumbers(value) {
    if (value?._m?.length === width) return value._m.slice();
    if (typeof value !== 'object' || value?._m || !(value?.length >= width)) {
      throwTypeError(type, value);
    }
    return Array.from({ length: width }, (_, i) => +value[i]);
  }

  function Matrix(...numbers) {
    if (new.target === undefined) return new Matrix(...numbers);
    this._m = numbers[0]?._m ? getNumbers(numbers[0]) :
      reduce(identityNumbers).map((number, i) => (numbers[i] === undefined ? number : +numbers[i]));
    this._tie = null;
  }

  const type = defineType({
    name: `SFMatrix${order}${precision}`,
    width,
    isObject: true,
    convert: (value) => new Matrix(...getNumbers(value)),
    decode(data, offset, tie) {
      const matrix = new Matrix(...data.slice(offset, offset + width));
      matrix._tie = tie;
      return matrix;
    },
    encode(matrix, data) { data.push(...matrix._m); },
  }, Matrix, className);
  defineIndices(Matrix.prototype, order, className !== type.name);

  const toMatrix = (numbers) => new Matrix(...reduce(numbers));

  function getPoint(value, defaultNumber = 0) {
    if (value === undefined || value === null) return Array(3).fill(defaultNumber);
    const point = toTuple(pointType, value);
    return [point._x, point._y, isPlanar ? defaultNumber : point._z];
  }

  /** In the plane, a rotation is an angle, or a vector whose last number is the angle. */
  function getRotation(value) {
    if (value === undefined || value === null) return [0, 0, 1, 0];
    if (isPlanar) return [0, 0, 1, value._width ? value[value._width - 1] : +value];
    return [...fieldTypes.SFRotation.convert(value)];
  }

  /** Transforms a point if `weight` is 1, and a direction if it is 0. */
  function transform(numbers, vector, weight) {
    if (vector?._width === 4 && !isPlanar) {
      return vector._type.decode(host.transformVector(...numbers, ...vector), 0, null);
    }
    const [x, y, z, w] =
      host.transformVector(...numbers, ...getPoint(toTuple(pointType, vector)), weight);
    return weight === 1 ? new pointType.Class(x / w, y / w, z / w) : new pointType.Class(x, y, z);
  }

  const transposeNumbers = (matrix) => host.transposeMatrix(...expand(matrix._m));

  defineProperties(Matrix.prototype, {
    setTransform(translation, rotation, scale, scaleOrientation, center) {
      this._m = reduce(host.composeTransform(...getPoint(translation), ...getRotation(rotation),
        ...getPoint(scale, 1), ...getRotation(scaleOrientation), ...getPoint(center)));
      markModified(this._tie);
    },
    getTransform(translation, rotation, scale, scaleOrientation, center) {
      const parts = host.decomposeTransform(...expand(this._m), ...getPoint(center));
      const sliceRotation = (offset) => {
        const axisAngle = parts.slice(offset, offset + 4);
        if (!isPlanar) return axisAngle;
        const [x, y] = host.rotateVector(...axisAngle, 1, 0, 0);
        return [x, y, Math.atan2(y, x)];
      };
      const results = [parts.slice(0, 3), sliceRotation(3), parts.slice(7, 10), sliceRotation(10)];
      [translation, rotation, scale, scaleOrientation].forEach((target, i) => {
        if (target?._width) setComponents(target, results[i]);
      });
    },
    determinant() { return host.computeDeterminant(...expand(this._m))[0]; },
    inverse() { return toMatrix(host.invertMatrix(...expand(this._m))); },
    transpose() { return toMatrix(transposeNumbers(this)); },
    multLeft(other) {
      return toMatrix(host.multiplyMatrices(...expand(getNumbers(other)), ...expand(this._m)));
    },
    multRight(other) {
      return toMatrix(host.multiplyMatrices(...expand(this._m), ...expand(getNumbers(other))));
    },
    multVecMatrix(vector) { return transform(expand(this._m), vector, 1); },
    multMatrixVec(vector) { return transform(transposeNumbers(this), vector, 1); },
    multDirMatrix(vector) { return transform(expand(this._m), vector, 0); },
    multMatrixDir(vector) { return transform(transposeNumbers(this), vector, 0); },
  });
}

for (const order of [3, 4]) {
  for (const precision of 'fd') defineMatrix(`SFMatrix${order}${precision}`, order, precision);
  defineMatrix(`X3DMatrix${order}`, order, 'f');
}
defineMatrix('VrmlMatrix', 4, 'f');
