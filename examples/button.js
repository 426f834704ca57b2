// Lights an LED while a button is held: mote button.js BUTTON LED
// Each is a line's name, such as GPIO17, or its number on the first chip.
const gpio = require('mote:gpio');

const [buttonLine, ledLine] = process.argv.slice(2).map((word) => (/^\d+$/.test(word) ? Number(word) : word));
const led = gpio.open(ledLine, { direction: 'output' });
const button = gpio.open(buttonLine, { bias: 'pull-down', edge: 'both', debounce: 10 });

button.on('edge', ({ value }) => {
  led.write(value);
  console.log(led.read() ? 'on' : 'off');
});
console.log('Press the button');
