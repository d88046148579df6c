// The MF classes, which are Arrays behind a Proxy that converts and reports changes, and SFImage.
/* global host, defineProperties, defineType, fieldTypes, markModified, throwTypeError */
/* exported defineList */

/** A longer list decodes its elements on demand, since a Script may read only a few. */
const maxEagerLength = 16;

function toArrayIndex(key) {
  const index = typeof key === 'string' && key !== '' ? +key : NaN;
  return index >>> 0 === index ? index : -1;
}

class ListHandler {
  constructor(elementType, tie) {
    this.elementType = elementType;
    this.tie = tie;
  }

  growTo(items, length) {
    while (items.length < length) items[items.length] = this.elementType.decode([], 0, this.tie);
  }

  set(items, key, value) {
    const index = toArrayIndex(key);
    if (index >= 0) {
      const element = this.elementType.convert(value);
      this.growTo(items, index);
      if (this.elementType.isObject) {
        // An alias of the replaced element keeps its value, as a swap through a variable requires.
        if (items[index]) items[index]._tie = null;
        element._tie = this.tie;
      }
      items[index] = element;
    } else if (key === 'length') {
      const length = Math.floor(value);
      if (length >>> 0 !== length) throw new TypeError(`a list cannot have the length ${value}`);
      this.growTo(items, length);
      items.length = length;
    } else {
      return Reflect.set(items, key, value);
    }
    markModified(this.tie);
    return true;
  }
}

// A Script's additions to Object.prototype must not act as traps.
Object.setPrototypeOf(ListHandler.prototype, null);

/** For `list[list.length].x = 1`, which VRML browsers accept and many scenes rely on. */
class GrowingListHandler extends ListHandler {
  get(items, key) {
    this.growTo(items, toArrayIndex(key) + 1);
    return items[key];
  }
}

function selectHandlerClass(elementType) {
  return elementType.isTuple && host.getState().growsOnRead ? GrowingListHandler : ListHandler;
}

/** Becomes a ListHandler once it has decoded every element. */
class LazyListHandler extends ListHandler {
  constructor(elementType, tie, data) {
    super(elementType, tie);
    this.data = data;
    this.length = data.length / elementType.width;
    this.readCount = 0;
    this.proxy = null;
  }

  decodeElement(items, index) {
    if (!(index in items)) {
      items[index] = this.elementType.decode(this.data, index * this.elementType.width, this.tie);
    }
    return items[index];
  }

  decodeAll(items) {
    for (let index = 0; index < this.length; ++index) this.decodeElement(items, index);
    Object.setPrototypeOf(this, selectHandlerClass(this.elementType).prototype);
    this.data = null;
    const slot = this.tie?.slot;
    if (slot?.object === this.proxy && !host.getState().mutates) slot.object = items;
    return items;
  }

  get(items, key) {
    if (key === 'length') return this.length;
    const index = toArrayIndex(key);
    if (index < 0) return items[key];
    if (index >= this.length) {
      this.decodeAll(items);
      return this.proxy[key];
    }
    return ++this.readCount > this.length ?
      this.decodeAll(items)[index] : this.decodeElement(items, index);
  }

  set(items, key, value) { return super.set(this.decodeAll(items), key, value); }

  has(items, key) { return key in this.decodeAll(items); }

  ownKeys(items) { return Reflect.ownKeys(this.decodeAll(items)); }

  deleteProperty(items, key) { return Reflect.deleteProperty(this.decodeAll(items), key); }

  getOwnPropertyDescriptor(items, key) {
    return Reflect.getOwnPropertyDescriptor(this.decodeAll(items), key);
  }
}

function defineList(elementType) {
  class Items extends Array {}
  // Code that modifies no list needs no Proxy, and reads an Array several times faster.
  function wrapItems(items, tie) {
    if (!host.getState().mutates) return items;
    const Handler = selectHandlerClass(elementType);
    return new Proxy(items, new Handler(elementType, tie));
  }

  function convertElements(value) {
    if (value === null) return new Items();
    const source = Array.isArray(value) || ArrayBuffer.isView(value) ? value : [value];
    const items = new Items();
    for (let index = 0, length = source.length; index < length; ++index) {
      const element = source[index];
      const isHole = element === undefined && !(index in source);
      items[index] = isHole ? elementType.decode([], 0, null) : elementType.convert(element);
    }
    return items;
  }

  function List(...elements) {
    const isArray = elements.length === 1 && Array.isArray(elements[0]);
    return type.convert(isArray ? elements[0] : elements);
  }
  List.prototype = Items.prototype;
  defineProperties(List.prototype, { constructor: List });

  const type = defineType({
    name: `MF${elementType.name.slice(2)}`,
    isObject: true,
    holdsStrings: elementType.holdsStrings,
    convertElements,
    convert: (value) => wrapItems(convertElements(value), null),
    decode(data, offset, tie) {
      const items = new Items();
      if (elementType.width !== 0 && data.length > maxEagerLength * elementType.width) {
        const handler = new LazyListHandler(elementType, tie, data);
        handler.proxy = new Proxy(items, handler);
        return handler.proxy;
      }
      while (offset < data.length) {
        const element = elementType.decode(data, offset, tie);
        items[items.length] = element;
        offset += elementType.width || 3 + element.array.length;
      }
      return wrapItems(items, tie);
    },
    encode(items, data) {
      for (let index = 0, length = items.length; index < length; ++index) {
        elementType.encode(items[index] ?? elementType.decode([], 0, null), data);
      }
    },
  }, List);
  return type;
}

const pixelListType = defineList(fieldTypes.SFInt32);

function SFImage(width = 0, height = 0, componentCount = 0, pixels = null) {
  if (new.target === undefined) return new SFImage(width, height, componentCount, pixels);
  this._size = [width | 0, height | 0, componentCount | 0];
  this._tie = null;
  this.array = pixels;
}

const imageType = defineType({
  name: 'SFImage',
  width: 0,
  isObject: true,
  convert: (image) => (image?._type === imageType ?
    new SFImage(...image._size, image.array) : throwTypeError(imageType, image)),
  decode(data, offset, tie) {
    const [width = 0, height = 0, componentCount = 0] = data.slice(offset, offset + 3);
    const pixelCount = Math.max(0, width * height);
    const image =
      new SFImage(width, height, componentCount, data.slice(offset + 3, offset + 3 + pixelCount));
    image._tie = tie;
    return image;
  },
  encode(image, data) {
    data.push(...image._size);
    for (let i = 0; i < image._size[0] * image._size[1]; ++i) data.push(image.array[i] ?? 0);
  },
}, SFImage);

for (const [name, index] of Object.entries({ x: 0, width: 0, y: 1, height: 1, comp: 2 })) {
  Object.defineProperty(SFImage.prototype, name, {
    get() { return this._size[index]; },
    set(value) {
      this._size[index] = value | 0;
      markModified(this._tie);
    },
  });
}
defineProperties(SFImage.prototype, {
  get array() { return this._pixels; },
  set array(pixels) {
    const image = this;
    const tie = { get slot() { return image._tie?.slot ?? null; } };
    this._pixels =
      new Proxy(pixelListType.convertElements(pixels), new ListHandler(fieldTypes.SFInt32, tie));
    markModified(this._tie);
  },
});

for (const type of Object.values(fieldTypes)) {
  if (type.name.startsWith('SF') && type !== fieldTypes.SFInt32) defineList(type);
}
