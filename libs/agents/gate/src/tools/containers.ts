import { HOLE } from '@oguard/shell';
import { subcommands, type Family, type Rule } from './tool.ts';

const VOLUMES = /(^| )(-v|--volumes)( |$)/;
const DOWN = "Deletes the project's volumes, with the databases and other data in them.";

const KUBERNETES: Rule[] = [
  ['delete (ns|namespaces?|projects?)([/,].*)?', 'Deletes a Kubernetes namespace {}, with everything in it.'],
  ['delete (.*,)?(pvc?|persistentvolume(claim)?s?)([/,].*)?', 'Deletes a persistent volume {}, with its data.'],
  ['delete', 'Deletes every Kubernetes resource of that kind {}.', { with: /(^| )(--all|-A|--all-namespaces)( |$)/ }],
  [
    'delete (.*,)?(all|deploy(ments?)?|sts|statefulsets?|ds|daemonsets?|svc|services?|ing(ress(es)?)?|secrets?|crds?|customresourcedefinitions?|nodes?|clusterrole(binding)?s?)([/,.].*)?',
    'Deletes Kubernetes resources that no controller brings back {}.',
  ],
  ['delete', 'Deletes every Kubernetes resource in the manifest.', { with: /(^| )(-f|-k|--filename|--kustomize)[ =]/ }],
  [`delete ${HOLE}`, 'Deletes Kubernetes resources that are unknown until the command runs.'],
  ['drain', 'Evicts every pod from a node {}.'],
  ['apply', 'Deletes the Kubernetes resources that the manifest lacks.', { with: /--prune/ }],
  ['replace', 'Deletes and recreates Kubernetes resources.', { with: /--force/ }],
  ['scale', 'Stops every replica of a workload in production.', { with: /^(?=.*--replicas[= ]0\b).*\bprod/ }],
];

export const CONTAINERS: Family = {
  'docker podman nerdctl': subcommands(
    ['volume rm|remove', 'Deletes a volume {}, with the data in it.'],
    ['volume prune', 'Deletes every unused volume, with the data in them.'],
    ['system prune', 'Deletes every unused volume, with the data in them.', { with: /--volumes/ }],
    [
      'system prune',
      'Deletes every stopped container and every unused image on the machine.',
      { with: /(^| )(-f?af?|--all)( |$)/ },
    ],
    ['system reset', 'Deletes every container, image and volume.'],
    ['compose down', DOWN, { with: VOLUMES }],
    ['stack|service|secret rm|remove', 'Removes a deployed stack, service or secret {}.'],
  ),
  docker: ({ args }, { holes }) =>
    args.includes('rm') && args.some((arg) => /^\$\(docker (ps|container ls)( -[aq]+| --all| --quiet)+\)$/.test(holes.show(arg)))
      ? 'Deletes every container on the machine, with what was written inside them.'
      : undefined,
  'docker-compose podman-compose': subcommands(['down', DOWN, { with: VOLUMES }]),
  'kubectl oc k': subcommands(...KUBERNETES),
  helm: subcommands(['uninstall|delete|del|un', 'Removes a Helm release {}, with its resources.']),
  helmfile: subcommands(['destroy|delete', 'Removes every Helm release in the file, with their resources.']),
  'argocd flux': subcommands(
    ['app delete', 'Deletes an application {}, with its resources.'],
    ['uninstall|delete', 'Deletes deployed resources {}.'],
  ),
  'eksctl kops': subcommands(['delete', 'Deletes a cluster or a part of one {}.']),
  kubeadm: subcommands(['reset', "Wipes this node's cluster state."]),
};
