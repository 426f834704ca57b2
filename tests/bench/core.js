// A typical system script: a few core modules, a file read, a timer.
const fs = require('fs');
const os = require('os');
const path = require('path');
const { EventEmitter } = require('events');
const file = process.argv[1];
const sensor = new EventEmitter();
sensor.on('reading', (reading) => console.log(reading));
setTimeout(
  () => sensor.emit('reading', { file: path.basename(file), bytes: fs.readFileSync(file).length, eol: os.EOL }),
  0,
);
