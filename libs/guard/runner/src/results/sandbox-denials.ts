// What fails only for the host's sandbox says nothing about the code.
import { causeOf, OUTSIDE_THE_SANDBOX, SANDBOX_CAUSE } from '@oguard/common';
import type { Failure, Job, Obstacle, Reading, RunEvidence } from '@oguard/model';
import { isListenedOn } from '@oguard/os';

const NO_WRITE =
  process.platform === 'darwin'
    ? /\bEPERM\b|operation not permitted|readonly database/i
    : /\bEROFS\b|read-only file system|readonly database/i;
const NO_ROUTE =
  /\b(ENETUNREACH|EHOSTUNREACH|ENOTFOUND|EAI_AGAIN|UnknownHostException|ERR_(INTERNET_DISCONNECTED|NAME_NOT_RESOLVED))\b|network is unreachable|name resolution|(could not|couldn't) resolve host|nodename nor servname/i;
const NO_ANSWER =
  /\b(ECONNREFUSED|ERR_CONNECTION_REFUSED|fetch failed)\b|connection refused|(can't reach|could not connect to|failed to connect to) /i;
const LOOPBACK_PORT = /(?:localhost|127\.0\.0\.1|::1\]?)`?(?::`?| port )(\d{2,5})\b/g;
/** Codex's own sandbox refuses every socket, so a test's server cannot start. */
const NO_SOCKET = /\b(listen|bind|connect|send) EPERM\b|\b(Errno 1\]|SocketException:|message:) "?operation not permitted/i;

function lacksNetwork(message: string): boolean {
  if (NO_ROUTE.test(message)) return true;
  if (!NO_ANSWER.test(message)) return false;
  // A port on which nothing listens outside would have refused there too.
  const ports = Array.from(message.matchAll(LOOPBACK_PORT), ([, port]) => Number(port));
  return ports.length === 0 || ports.some(isListenedOn);
}

const WHERE = {
  agent: "The guard was called in the agent's sandbox",
  hook: "The hook runs commands in a sandbox like the agent's own",
};

/** Takes out the failures that the sandbox explains. If no other is left, there is no result. */
export function withoutDenials(reading: Reading, { command, sandbox }: Job, { ending, output }: RunEvidence): Reading {
  if (!sandbox) return reading;
  const denied = (what: string): Obstacle => ({
    reason: `${WHERE[sandbox.of]}, in which ${what}`,
    nextAction: OUTSIDE_THE_SANDBOX,
    cause: SANDBOX_CAUSE,
  });
  const refusesSockets = sandbox.of === 'agent' && !sandbox.network;
  if (ending === 'unmet') return { ...reading, obstacle: denied(`\`${command.requires}\` failed`) };
  const tellsOfDenial = (text: string): boolean =>
    NO_WRITE.test(text) ||
    (refusesSockets && NO_SOCKET.test(text)) ||
    (!sandbox.network && !command.offline && lacksNetwork(text));
  const reason = reading.status === 'unknown' ? reading.obstacle?.reason : undefined;
  if (reason !== undefined && tellsOfDenial(reason)) return { ...reading, obstacle: denied(reason) };
  // A failure of a whole command holds only a part of its output, and the refusal may be elsewhere in it.
  const refusal = refusesSockets ? output.split('\n').find((line) => NO_SOCKET.test(line)) : undefined;
  const isDenial = ({ level, message }: Failure): boolean =>
    level !== 'diagnostic' && (tellsOfDenial(message) || (['run', 'output'].includes(level) && refusal !== undefined));
  const first = reading.failures.find(isDenial);
  if (!first) return reading;
  const obstacle = denied(`${command.id} could not be checked: ${refusal?.trim().slice(0, 200) ?? causeOf(first)}`);
  const failures = reading.failures.filter((failure) => !isDenial(failure));
  return failures.length > 0 ? { ...reading, failures, obstacle } : { status: 'unknown', tests: [], failures: [], obstacle };
}

/** A test may skip itself for want of a service, so only a whole pass is as good as one from outside. */
export const holdsOnlyInSandbox = ({ status, tests }: Reading, { sandbox }: Job): boolean =>
  sandbox !== undefined && (status !== 'passed' || tests.some((test) => test.status === 'skipped'));
