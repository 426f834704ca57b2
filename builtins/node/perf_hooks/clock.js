// The clock of the performance timeline: milliseconds since the process started.

const { uptime, startTime } = internalBinding('process');

module.exports = { now: () => uptime() * 1000, timeOrigin: startTime() };
