import { subcommands, type Family } from './tool.ts';

const DESTROYS = 'Destroys the deployed infrastructure {}, with the data it holds.';

export const INFRASTRUCTURE: Family = {
  'terraform tofu terragrunt': subcommands(
    ['destroy', DESTROYS],
    ['run-all|run destroy', DESTROYS],
    ['apply', DESTROYS, { with: /(^| )--?destroy( |$)/ }],
    ['apply', 'Changes live infrastructure with no review of the plan, which may destroy resources.', { with: /-auto-approve/ }],
    ['state rm|push', 'Makes Terraform forget resources {}, leaving them unmanaged.', { unless: /-dry-run/ }],
    ['workspace delete', 'Deletes a workspace {}, with its state.'],
    ['force-unlock', 'Breaks the lock on the state, which another run may be writing.'],
  ),
  pulumi: subcommands(
    ['destroy|down', DESTROYS],
    ['stack rm', 'Deletes a stack {}, with its state and history.'],
    ['state delete', 'Makes Pulumi forget resources, leaving them unmanaged.'],
    [
      'up|update',
      'Changes live infrastructure with no review of the plan, which may destroy resources.',
      { with: /(^| )(-y|--yes|--skip-preview)( |$)/ },
    ],
  ),
  'cdk aws-cdk cdktf copilot': subcommands(['destroy', DESTROYS], ['app|env|svc delete', DESTROYS]),
  'serverless sls sst': subcommands(['remove', DESTROYS]),
  'sam amplify': subcommands(['delete', DESTROYS]),
  azd: subcommands(['down', DESTROYS]),
  vagrant: subcommands(['destroy', 'Destroys a virtual machine {}, with its disk.']),
  vault: subcommands(
    ['kv destroy', 'Destroys a secret for good.'],
    ['kv metadata delete', 'Destroys a secret for good.'],
    ['secrets disable', 'Destroys a secrets engine {}, with every secret in it.'],
  ),
  nomad: subcommands(['... stop', 'Stops and forgets a job {}.', { with: /-purge/ }]),
};
