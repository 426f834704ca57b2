// mote < script.js

require('internal/run_text').runText(require('node/fs').readFileSync(0, 'utf8'), '[stdin]');
