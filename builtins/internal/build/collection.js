// Decides which files an app needs. Every path that is kept is real, and the links that led to it are kept beside it.

const fs = require('node/fs');
const path = require('node/path');
const builtins = require('bootstrap/modules');
const { createCodedError } = require('internal/errors');
const { Module, createStubModule } = require('internal/cjs');
const { resolveSpecifier, toUrl, toPath } = require('internal/esm/resolve');
const { FILE, FOLDER } = require('internal/resolve/files');
const { packageOf, splitRequest, withoutBom } = require('internal/resolve/packages');
const { SCRIPT, compile, requestsIn, namesIn } = require('internal/build/compile');
const { findExclusion } = require('internal/build/package_data');
const { isKey, hasCredential, isSecretDotfile } = require('internal/build/secrets');
const { isShimmed } = require('shims');
const { progress, shown } = require('internal/build/report');
const { kindOf, moduleFolders } = internalBinding('modules');

const MODULE = /\.(?:[cm]?js|json|node)$/;
const PACKAGE_FOLDER = /^.*\/node_modules\/(?:@[^/]+\/)?[^/@][^/]*(?=\/|$)/;
const STARTS_SCRIPTS = /Worker|fork|execPath|setupPrimary|setupMaster/;

// So that the resolvers' answers show which links they went through.
require('internal/options').preserveSymlinks = true;

/** @type {(manifest: string) => any} The parsed package.json, or undefined: a directory in node_modules needs none. */
function readManifest(manifest) {
  try {
    return JSON.parse(withoutBom(fs.readFileSync(manifest, 'utf8')));
  } catch {
    return undefined;
  }
}

/** @type {(file: string) => boolean} Whether a built-in shim replaces the addon of the package that holds `file`. */
function hasShim(file) {
  const manifest = readManifest(
    `${PACKAGE_FOLDER.exec(path.dirname(file))?.[0] ?? packageOf(file)?.folder}/package.json`,
  );
  return isShimmed(manifest?.name, manifest?.version);
}

/** The packages that a package may load, by its own account. */
function dependenciesOf(manifest) {
  const json = readManifest(manifest);
  const peers = Object.keys(json?.peerDependencies ?? {}).filter(
    (name) => !json.peerDependenciesMeta?.[name]?.optional,
  );
  return [...Object.keys({ ...json?.dependencies, ...json?.optionalDependencies }), ...peers];
}

class Collection {
  /** @type {Map<string, boolean>} whether each is a module, and not only an asset */
  files = new Map();
  /** @type {Set<string>} those that must be there even if empty */
  folders = new Set();
  /** @type {Map<string, string>} */
  links = new Map();
  /** @type {Map<string, string>} what the program may name from its working folder, and the real path of each */
  named = new Map();
  /** @type {Set<string>} the links that modules are found through */
  needed = new Set();
  /** @type {Set<string>} */
  packages = new Set();
  /** @type {Map<string, string>} why each file was left out */
  leftOut = new Map();
  /** @type {Map<string, string>} the category of each file of a package that is neither a module nor data */
  excluded = new Map();
  /** @type {Set<string>} */
  missing = new Set();
  /** @type {Set<string>} the modules that a literal request leads to */
  reached = new Set();
  /** A string that names one of these may mean a browser's script, so their faults do not stop the build. */
  #guessed = new Set();
  /** @type {Map<string, string[]>} the regular dotfiles of each installed package, by its directory */
  #dotfiles = new Map();
  #walked = new Set();
  #realPaths = new Map([['/', '/']]);
  #isOutput;

  /**
   * @param {string} script
   * @param {(file: string) => boolean} isOutput
   */
  constructor(script, isOutput) {
    this.#isOutput = isOutput;
    const found = Module._findPath(path.resolve(script), [], true);
    if (!found) throw createCodedError('ERR_BUILD', `there is no script ${script}`);
    this.main = fs.realpathSync(found);
    this.#reach(this.main);
  }

  /** @param {string} file */
  isFolder(file) {
    return kindOf(file) === FOLDER;
  }

  /** The real path of an absolute one. */
  #follow(file) {
    let real = this.#realPaths.get(file);
    if (real === undefined) {
      const here = path.join(this.#follow(path.dirname(file)), path.basename(file));
      real = fs.lstatSync(here).isSymbolicLink() ? fs.realpathSync(here) : here;
      if (real !== here) this.links.set(here, real);
      if (real !== here && /\/node_modules(?:\/|$)/.test(here)) this.needed.add(here);
      this.#realPaths.set(file, real);
    }
    return real;
  }

  #add(file, isModule) {
    if (file.endsWith('.node')) {
      if (!hasShim(file)) this.leftOut.set(file, 'a native addon, which cannot be packed');
      return;
    }
    this.files.set(file, isModule || this.files.get(file) === true);
    this.leftOut.delete(file);
    this.excluded.delete(file);
  }

  /** Adds a module that the program is known to load, to be traced in its turn. */
  #reach(file) {
    this.#add(file, true);
    if (this.files.has(file)) this.reached.add(file);
  }

  /**
   * Calls `take` with each file below a real folder, but for dotfiles and keys.
   * @param {string} folder
   * @param {'assets' | 'modules' | 'package'} selection every file; modules; or modules and a package's data files
   * @param {(file: string) => void} take
   */
  #walk(folder, selection, take) {
    const visit = `${selection} ${take.name} ${folder}`;
    if (this.#walked.has(visit)) return;
    this.#walked.add(visit);
    const isAsset = selection === 'assets';
    const isSelected = (file) => selection !== 'modules' || MODULE.test(file);
    if (isAsset) this.folders.add(folder);
    progress(`finding files: ${this.files.size}`);
    for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
      const file = path.join(folder, entry.name);
      if ((!isAsset && entry.name === 'node_modules') || (entry.isFile() && !isSelected(file))) continue;
      if (entry.isSymbolicLink() && kindOf(file) === -1) continue;
      const real = entry.isSymbolicLink() ? this.#follow(file) : file;
      const status = fs.statSync(real);
      const leave = (reason) => this.files.has(real) || this.leftOut.set(real, reason);
      // A link may lead from an installed package to the user's own files, which are no data of the package.
      const isForeign = selection === 'package' && real !== file && !PACKAGE_FOLDER.test(real);
      if (entry.name[0] === '.' || (real !== file && /(?:^|\/)\.(?!\.(?:\/|$))/.test(path.relative(folder, real)))) {
        if (isAsset) leave('a dotfile');
        else if (selection === 'package') this.#excludeDotfile(real, entry.isFile());
      } else if (status.isDirectory()) {
        // A link upwards would take in all that is around the folder.
        if (`${folder}/`.startsWith(path.join(real, '/'))) leave('a folder that a link leads back up to');
        else if (isForeign) this.#walk(real, 'modules', this.#addModule);
        else this.#walk(real, selection, take);
      } else if (!status.isFile() || this.#isOutput(real) || !isSelected(real)) continue;
      else if (selection === 'package') {
        const relativePath = real.replace(PACKAGE_FOLDER, '');
        const isModule = MODULE.test(real);
        const category = isModule ? undefined : findExclusion(real, relativePath);
        if (category !== undefined) this.#exclude(real, category);
        else if (isForeign && !isModule) leave('a file outside node_modules that a package links to');
        else if (isKey(real, status.size)) leave('a private key');
        else if (hasCredential(real, relativePath, status.size)) leave('a configuration file that sets a credential');
        else this.#add(real, isModule);
      } else if (isKey(real, status.size)) leave('a private key');
      else take.call(this, real);
    }
  }

  #exclude(file, category) {
    if (!this.files.has(file)) this.excluded.set(file, category);
  }

  #excludeDotfile(file, isRegularFile) {
    this.#exclude(file, 'dotfiles');
    if (isRegularFile) this.#dotfiles.getOrInsert(PACKAGE_FOLDER.exec(path.dirname(file))?.[0], []).push(file);
  }

  /** Adds the dotfiles of the package in `directory`, such as a build stamp, that a string in its `source` names. */
  #addNamedDotfiles(directory, source) {
    const isNamed = (name) => source.includes(name) && new RegExp(`["'\`/]${RegExp.escape(name)}["'\`]`).test(source);
    for (const file of this.#dotfiles.get(directory) ?? []) {
      if (isNamed(path.basename(file)) && !isSecretDotfile(file)) this.#addAsset(file);
    }
  }

  #addAsset(file) {
    this.#add(file, false);
  }

  #addModule(file) {
    this.#add(file, true);
  }

  #addPackage(folder) {
    if (this.packages.has(folder)) return;
    this.packages.add(folder);
    // A linked package is a working directory, in which the files that are no modules may be anything.
    this.#walk(folder, PACKAGE_FOLDER.test(folder) ? 'package' : 'modules', this.#addModule);
    for (const name of dependenciesOf(`${folder}/package.json`)) this.#findPackage(name, folder);
  }

  /** Adds a package that is loaded by a computed name, and traces its entry point so that it is precompiled. */
  #reachPackage(folder) {
    this.#addPackage(folder);
    const name = readManifest(`${folder}/package.json`)?.name;
    if (typeof name === 'string') this.#request(`${folder}/package.json`, { specifier: name, isImport: false });
  }

  #findPackage(name, from) {
    const folder = moduleFolders(from)
      .map((modules) => path.join(modules, name))
      .find(this.isFolder);
    if (folder !== undefined) this.#addPackage(this.#follow(folder));
  }

  /**
   * Adds what `--include` or `--asset` names.
   * @param {string} given
   * @param {boolean} isAsset
   */
  addNamed(given, isAsset) {
    const file = path.resolve(given);
    const status = fs.statSync(file, { throwIfNoEntry: false });
    if (!status?.isFile() && !status?.isDirectory()) {
      throw createCodedError('ERR_BUILD', `${isAsset ? '--asset' : '--include'} ${given} is no file or folder`);
    }
    const real = this.#follow(file);
    this.named.set(path.join(this.#follow(path.dirname(file)), path.basename(file)), real);
    const take = isAsset ? this.#addAsset : this.#reach;
    if (status.isFile()) return take.call(this, real);
    if (!isAsset && PACKAGE_FOLDER.exec(file)?.[0] === file) return this.#reachPackage(real);
    if (!isAsset && path.basename(file) === 'node_modules') return this.#addInstalled(file);
    this.folders.add(real);
    this.#walk(real, isAsset ? 'assets' : 'modules', take);
  }

  #addInstalled(folder) {
    for (const name of fs.readdirSync(folder)) {
      const inner = path.join(folder, name);
      if (name[0] === '@') this.#addInstalled(inner);
      else if (name[0] !== '.' && this.isFolder(inner)) this.#addPackage(this.#follow(inner));
    }
  }

  /** Returns why the request leads nowhere, if so. */
  #request(file, { specifier, isImport }) {
    if (builtins.keyOf(specifier) !== undefined || /^[a-z]+:|^\//.test(specifier)) return undefined;
    const folder = path.dirname(file);
    if (!/^[.#]/.test(specifier)) this.#findPackage(splitRequest(specifier).name, folder);
    let found;
    try {
      if (isImport) found = resolveSpecifier(specifier, toUrl(file));
      else
        found = Module._resolveFilename(specifier, Object.assign(createStubModule(file, folder), { filename: file }));
    } catch (error) {
      return error.message.split('\n')[0];
    }
    if (found.startsWith('file:')) found = toPath(found);
    if (found[0] !== '/') return undefined;
    const isGlobal = (global) => found.startsWith(`${global}/`) && !moduleFolders(folder).includes(global);
    if (specifier[0] !== '.' && Module.globalPaths?.some(isGlobal))
      return `'${specifier}' is in no node_modules folder`;
    this.#reach(this.#follow(found));
    // It may have said which file the folder stands for.
    const manifest = path.resolve(folder, specifier, 'package.json');
    if (specifier[0] === '.' && kindOf(manifest) === FILE) this.#addModule(this.#follow(manifest));
    return undefined;
  }

  /** Strings in the app's own code name its workers' scripts, and packages that others load for it. */
  #guess(file, source, code) {
    const pkg = packageOf(file);
    const dependencies = pkg === undefined ? [] : dependenciesOf(pkg.path);
    const bases = STARTS_SCRIPTS.test(source) ? [path.dirname(file), pkg?.folder ?? path.dirname(this.main)] : [];
    for (const name of namesIn(source, code)) {
      if (dependencies.includes(name)) this.#request(file, { specifier: name, isImport: false });
      if (!/\.[cm]?js$/.test(name) || /(?:^|\/)\.[^./]/.test(name)) continue;
      for (const script of bases.map((base) => path.join(base, name)).filter((script) => kindOf(script) === FILE)) {
        const real = this.#follow(script);
        this.named.set(script, real);
        if (!this.reached.has(real)) this.#guessed.add(real);
        this.#reach(real);
      }
    }
  }

  /**
   * The launcher of an installed application often computes the path of its real entry point. Reaches the scripts of
   * the package in `directory` whose names are strings in the launcher's `source`, so that they are precompiled.
   */
  #reachLaunchedScripts(directory, source) {
    const names = new Set(source.match(/(?<=["'`/])[\w.-]+\.[cm]?js(?=["'`])/g));
    for (const file of this.files.keys()) {
      if (names.has(path.basename(file)) && PACKAGE_FOLDER.exec(path.dirname(file))?.[0] === directory)
        this.#reach(file);
    }
    this.#reachPackage(directory);
  }

  #traceOwn(file, source) {
    const isGuess = this.#guessed.has(file);
    const { code, error } = compile(file, source, file);
    if (error !== undefined && !isGuess) {
      const line = internalBinding('stack').throwSite(error)?.[1];
      throw createCodedError('ERR_BUILD', `${shown(file)}${error.code || !line ? '' : `:${line}`}: ${error}`);
    }
    if (code === undefined) return;
    for (const request of requestsIn(source, code)) {
      const failure = this.#request(file, request);
      if (failure === undefined) continue;
      if (request.isCertain && !isGuess) throw createCodedError('ERR_BUILD', failure);
      this.missing.add(`'${request.specifier}', which ${shown(file)} asks for`);
    }
    this.#guess(file, source, code);
  }

  /** Follows the modules' requests, until they lead to nothing new. */
  trace() {
    for (const file of this.reached) {
      progress(`finding files: ${this.files.size}`);
      const installed = PACKAGE_FOLDER.exec(path.dirname(file))?.[0];
      if (installed !== undefined) this.#addPackage(installed);
      const manifest = packageOf(file)?.path;
      if (manifest !== undefined) this.#addModule(this.#follow(manifest));
      if (!SCRIPT.test(file)) continue;
      const source = fs.readFileSync(file, 'utf8');
      if (installed === undefined) {
        this.#traceOwn(file, source);
        continue;
      }
      this.#addNamedDotfiles(installed, source);
      if (file === this.main) this.#reachLaunchedScripts(installed, source);
      for (const request of requestsIn(source)) this.#request(file, request);
    }
  }
}

module.exports = { Collection };
