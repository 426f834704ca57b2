// Asks a flash chip for its maker and model: mote flash-id.js /dev/spidev0.0
const spi = require('mote:spi');

const READ_JEDEC_ID = 0x9f;

const flash = spi.open(process.argv[2], { mode: 0, speed: 2_000_000 });
console.log(flash.transferSync([READ_JEDEC_ID, 0, 0, 0]).toString('hex', 1));
flash.close();
