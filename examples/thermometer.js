// Reads an LM75 or TMP10x temperature sensor: mote thermometer.js /dev/i2c-1
const i2c = require('mote:i2c');

const ADDRESS = 0x48;
const TEMPERATURE = 0x00;

const sensor = i2c.open(process.argv[2], ADDRESS);
console.log(`${sensor.readRegistersSync(TEMPERATURE, 2).readInt16BE(0) / 256} °C`);
sensor.close();
