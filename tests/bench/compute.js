// CPU-bound work in real packages; prints "name milliseconds" for each job.
const { marked } = require('marked');
const yaml = require('js-yaml');
const _ = require('lodash');
const Handlebars = require('handlebars/dist/cjs/handlebars.js');
const semver = require('semver');

function time(name, rounds, job) {
  const start = Date.now();
  for (let i = 0; i < rounds; i++) job();
  console.log(`${name} ${Date.now() - start}`);
}
const page = Array.from(
  { length: 150 },
  (x, i) => `# T${i}\n\nSome *text*, [a link](/p/${i}) and \`code\`.\n\n- a\n- b **c**\n`,
).join('\n');
const rows = Array.from({ length: 500 }, (x, i) => ({
  id: i,
  name: `n${i}`,
  tags: ['a', 'b'],
  at: { x: i * 1.5, y: i % 7 },
}));
const versions = rows.map(({ id }) => `${id % 5}.${id % 17}.${id}`);

time('marked', 8, () => marked.parse(page));
time('js-yaml', 3, () => yaml.load(yaml.dump(rows)));
time('lodash', 30, () =>
  _.groupBy(
    _.sortBy(_.cloneDeep(rows), (row) => -row.at.x),
    (row) => row.at.y,
  ),
);
time('handlebars', 30, () =>
  Handlebars.compile('{{#each rows}}<li>{{name}} {{#if at.y}}{{at.x}}{{/if}}</li>{{/each}}')({ rows }),
);
time('semver', 8, () => semver.maxSatisfying(semver.sort([...versions]), '^3.2.0 || ~1.4'));
time('json', 200, () => JSON.parse(JSON.stringify(rows)));
