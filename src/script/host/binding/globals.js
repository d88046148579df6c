// The Browser and the other global variables, and repeatable versions of Math.random and Date.
/* global host, addRoute, collectEdits, createState, defineFields, defineProperties, deleteRoute,
   dispatchEvent, encodeValue, fieldTypes, getScene, globals, instantiateTemplate,
   listComponents, listProfiles, nodeListType */
/* exported exported */

function printValues(...values) { host.printLine(values.map(String).join(' ')); }

function doNothing() {}

/** Sends the top-level nodes to `node[fieldName]`, or calls `node(scene)` if it is a function. */
function createFromUrl(urls, node, fieldName) {
  const reference = host.createFromUrl(encodeValue(fieldTypes.MFString, urls));
  if (reference < 0) return null;
  const scene = getScene(reference);
  if (typeof node === 'function') {
    node.call(fieldName, scene);
  } else if (node !== undefined && node !== null) {
    const target = fieldTypes.SFNode.convert(node);
    if (!(String(fieldName) in target)) {
      throw new TypeError(`${target.getNodeTypeName()} has no field '${fieldName}'`);
    }
    target[fieldName] = scene.rootNodes;
  }
  return scene;
}

function findByName(infos, name, kind) {
  const info = infos.find((candidate) => candidate.name === String(name));
  if (info === undefined) throw new TypeError(`there is no ${kind} '${name}'`);
  return info;
}

const browser = {};
defineProperties(browser, {
  addRoute,
  deleteRoute,
  createScene: () => browser.createX3DFromString(''),
  createX3DFromString: (text) => getScene(host.createFromText(String(text))),
  createVrmlFromString: (text) => nodeListType.convert(browser.createX3DFromString(text).rootNodes),
  createX3DFromURL: createFromUrl,
  createVrmlFromURL: createFromUrl,
  replaceWorld(world) { getScene(0).rootNodes = world?.rootNodes ?? world; },
  getSupportedProfile: (name) => findByName(listProfiles(), name, 'profile'),
  getSupportedComponent: (name) => findByName(listComponents(), name, 'component'),
  print: printValues,
  println: printValues,
  // As with an Anchor, the scene continues.
  loadURL: doNothing,
  setDescription: doNothing,
  setBrowserOption: doNothing,
  getBrowserOption: doNothing,
  getBrowserProperty: doNothing,
  getRenderingProperty: doNothing,
});
for (const [name, getterName, get] of [
  ['name', 'getName', () => 'orrery'],
  ['version', 'getVersion', () => host.getVersion()],
  ['description', 'getDescription', () => ''],
  ['worldURL', 'getWorldURL', () => host.getWorldUrl()],
  ['currentSpeed', 'getCurrentSpeed', () => 0],
  ['currentFrameRate', 'getCurrentFrameRate', () => host.getFrameRate()],
  ['currentTime', 'getCurrentTime', () => host.getTime()],
  ['currentScene', 'getExecutionContext', () => getScene(host.getState().node)],
  ['supportedComponents', 'getSupportedComponents', () => listComponents()],
  ['supportedProfiles', 'getSupportedProfiles', listProfiles],
]) {
  Object.defineProperty(browser, name, { get, set: doNothing, configurable: true });
  defineProperties(browser, { [getterName]: get });
}

Object.assign(globals, {
  Browser: browser,
  console: Object.fromEntries(
    ['log', 'info', 'warn', 'error', 'debug'].map((name) => [name, printValues])),
  print: printValues,
  trace: printValues,
  TRUE: true,
  FALSE: false,
  NULL: null,
});

/** Makes local time UTC, and the current time that of the scene. */
function adaptDate(global) {
  const BuiltInDate = global.Date;
  const prototype = BuiltInDate.prototype;
  for (const part of 'FullYear Month Date Day Hours Minutes Seconds Milliseconds'.split(' ')) {
    prototype[`get${part}`] = prototype[`getUTC${part}`];
    if (part !== 'Day') prototype[`set${part}`] = prototype[`setUTC${part}`];
  }
  for (const name of ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString']) {
    const format = prototype[name];
    prototype[name] = function (locales, options) {
      return format.call(this, locales, { timeZone: 'UTC', ...options });
    };
  }
  const formatParts = (date, format) => (
    isNaN(date.getTime()) ? 'Invalid Date' : format(date.toUTCString().split(/,? /)));
  defineProperties(prototype, {
    constructor: SceneDate,
    getTimezoneOffset() { return this.getTime() * 0 + 0; },
    getYear() { return this.getUTCFullYear() - 1900; },
    setYear(year) { return this.setUTCFullYear(year >= 0 && year < 100 ? 1900 + year : year); },
    toDateString() { return formatParts(this, (p) => `${p[0]} ${p[2]} ${p[1]} ${p[3]}`); },
    toTimeString() { return formatParts(this, (p) => `${p[4]} GMT+0000`); },
    toString() { return formatParts(this, () => `${this.toDateString()} ${this.toTimeString()}`); },
  });

  function parse(value) {
    const text = String(value).trim();
    const isIsoDate = /^[+-]?\d{4,6}(-\d\d){0,2}$/.test(text);
    const hasZone = /\dZ|\b(Z|UTC?|GMT|[ECMP][SD]T)\b|:\d\d(\.\d+)? *([AP]M *)?[+-]\d/i.test(text);
    if (isIsoDate || hasZone) return BuiltInDate.parse(text);
    return BuiltInDate.parse(/\dT\d/.test(text) ? `${text}Z` : `${text} UTC`);
  }

  const now = () => Math.floor(host.getTime() * 1000);

  function SceneDate(...args) {
    if (new.target === undefined) return new SceneDate().toString();
    let time = args.length === 0 ? now() : args.length === 1 ? args[0] : BuiltInDate.UTC(...args);
    if (typeof time === 'object' && time !== null && !(time instanceof BuiltInDate)) {
      time = time.valueOf();
      if (typeof time === 'object') time = String(time);
    }
    return Reflect.construct(BuiltInDate, [typeof time === 'string' ? parse(time) : time], new.target);
  }
  SceneDate.prototype = prototype;
  Object.defineProperty(SceneDate, 'name', { value: 'Date' });
  defineProperties(SceneDate, { now, parse, UTC: BuiltInDate.UTC });
  global.Date = SceneDate;
}

function adaptBuiltIn(name, global) {
  if (name === 'Date') {
    adaptDate(global);
  } else {
    global.Math.random = () => host.generateRandomNumber();
  }
}

const exported = {
  globals, adaptBuiltIn, createState, defineFields, instantiateTemplate, dispatchEvent, collectEdits,
};
