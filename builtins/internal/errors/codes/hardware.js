// Errors of the `mote:` hardware modules and of the addon shims.

module.exports = {
  ERR_DEVICE_CLOSED: [Error, (device) => `${device} is closed`],
  ERR_GPIO_LINE_AMBIGUOUS: [
    Error,
    (name, places) => `Several GPIO lines are named '${name}': ${places}. Give the chip and the line's number`,
  ],
  ERR_GPIO_LINE_NOT_FOUND: [Error, (line, reason) => `There is no GPIO line ${line}: ${reason}`],
  ERR_SERIAL_DISCONNECTED: [Error, (path) => `${path} was disconnected. Open it again once it is plugged back in`],
  ERR_SERIAL_SETTING_REFUSED: [Error, (path, reason) => `The driver of ${path} ${reason}`],
  ERR_SHIM_VERSION: [
    Error,
    (name, version, range) =>
      `The native addon of ${name}@${version} cannot be loaded, and mote's built-in replacement covers only ` +
      `versions ${range}. Install a version in that range`,
  ],
};
