// mote -c script.js

const options = require('internal/options');
const { Module, compile, readSource, declaredFormat } = require('internal/cjs');
const { compileModule, resolve } = internalBinding('modules');

function check() {
  const isFile = process.argv.length > 1 && process.argv[1] !== '-';
  const filename = isFile ? Module._resolveFilename(resolve('', process.argv[1])) : '[stdin]';
  const source = isFile ? readSource(filename) : require('node/fs').readFileSync(0, 'utf8');
  let format = isFile ? declaredFormat(filename) : options.inputType;

  if (format !== 'module') {
    try {
      compile(source, filename);
    } catch (error) {
      require('internal/esm/format').throwUnlessModule(error, source, filename, format);
      format = 'module';
    }
  }
  try {
    if (format === 'module') compileModule(source, filename);
  } catch (error) {
    throw require('internal/source_line').mark(error, source, filename);
  }
}

if (options.startsLate) require('internal/esm/main').afterPreloads(check);
else check();
