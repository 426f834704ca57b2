// The first JavaScript to run: the loader of the built-ins.

const openBinding = internalBinding;
const { load, setLoader } = openBinding('builtins');
const bindings = { __proto__: null };
const modules = { __proto__: null };
const loadList = [];
const processObject = {};
let sharedPrimordials;

function binding(name) {
  if (bindings[name] === undefined) {
    bindings[name] = openBinding(name);
    loadList[loadList.length] = `Internal Binding ${name}`;
  }
  return bindings[name];
}

function requireBuiltin(id) {
  const loaded = modules[id];
  if (loaded !== undefined) return loaded.exports;
  const wrapper = load(id);
  if (wrapper === undefined) throw new TypeError(`Missing internal module '${id}'`);
  const record = { exports: {} };
  modules[id] = record;
  let hasLoaded = false;
  try {
    wrapper(record.exports, requireBuiltin, record, binding, processObject, sharedPrimordials);
    hasLoaded = true;
  } finally {
    // It may have run out of stack, and load well the next time. A `catch` would move the place of the throw.
    if (!hasLoaded) delete modules[id];
  }
  loadList[loadList.length] =
    `NativeModule ${sharedPrimordials?.startsWith(id, 'node/') ? sharedPrimordials.slice(id, 5) : id}`;
  return record.exports;
}

/** `ifLoaded(id)` gives a built-in's exports without loading it. */
module.exports = { loadList, ifLoaded: (id) => modules[id]?.exports };

modules['bootstrap/loader'] = module;
setLoader(requireBuiltin);
sharedPrimordials = requireBuiltin('bootstrap/primordials');
