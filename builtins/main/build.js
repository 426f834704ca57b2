// mote --build app.js --output app

const { print } = require('internal/stdio');

try {
  require('internal/build').build();
} catch (error) {
  // A coded error is about the input, and says all that there is to say.
  if (error?.code === undefined) throw error;
  print(2, `${process.argv0}: cannot build: ${error.message}\n`);
  process.exitCode = 1;
}
