const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const KINDS = {
  require: {
    extension: 'cjs',
    link: (name, file) => `const ${name} = require('${file}');`,
    give: 'module.exports =',
  },
  import: { extension: 'mjs', link: (name, file) => `import ${name} from '${file}';`, give: 'export default' },
};

// A module loads once, so each step is a whole process. CLOCK=cpu does not count it.
module.exports = ({ job, scratch }) => {
  for (const [kind, { extension, link, give }] of Object.entries(KINDS)) {
    job(`modules ${kind} a tree`, { large: 1000 }, (count) => {
      const folder = scratch();
      fs.mkdirSync(folder);
      for (let i = 0; i < count; i++) {
        const children = [1, 2, 3, 4].map((nth) => 4 * i + nth).filter((child) => child < count);
        const links = children.map((child) => link(`m${child}`, `./${child}.${extension}`));
        const body = `${give} { id: ${i}, size: () => ${['1', ...children.map((child) => `m${child}.size()`)].join(' + ')} };`;
        fs.writeFileSync(path.join(folder, `${i}.${extension}`), [...links, body].join('\n'));
      }
      const env = { ...process.env, NODE_COMPILE_CACHE: scratch() };
      return () => execFileSync(process.execPath, [path.join(folder, `0.${extension}`)], { env });
    });
  }
};
