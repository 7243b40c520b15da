// The same as the plugin, for one file of a trial. It tells the probes which test is running.
import { probesHere } from '../../../experiments/probes.ts';
import { nameOf } from '../../../experiments/protocol.ts';
import { attach } from '../inside/attach.ts';
import type { Follower } from '../inside/types.ts';
import { ORDERS, type Orders } from '../orders.ts';

const probes = probesHere();
const { files } = JSON.parse(process.env[ORDERS]!) as Orders;

const follower: Follower = {
  choose(_file, tests) {
    const only = probes.trial?.only?.map(nameOf);
    return only && new Set(tests.flatMap((titles, id) => (only.includes(nameOf(titles)) ? id : [])));
  },
  beginTest: (_id, titles) => probes.beginTest(titles),
  endTest(_id, titles, hasFailed) {
    probes.endTest(titles);
    return hasFailed && probes.bailsAfter(titles);
  },
  end(_files, { options }) {
    if (options.globalSetup?.length) probes.claim('setup', false);
  },
};

probes.beginFile(files[0]!);
attach(follower, { isTrial: true });
