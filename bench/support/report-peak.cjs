// Preloaded into a process to print its peak memory. On Linux, maxRSS would include the parent's.
process.on('exit', () => {
  const fs = require('node:fs');
  const status = process.platform === 'linux' && fs.readFileSync('/proc/self/status', 'utf8');
  fs.writeSync(1, `\npeak ${status ? /VmHWM:\s+(\d+)/.exec(status)[1] : process.resourceUsage().maxRSS}\n`);
});
