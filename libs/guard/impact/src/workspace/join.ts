import { isBuiltByUnit, languageNamed } from '@oguard/registry';
import { blankCommand, withSettings } from '@oguard/common';
import type { JavaScriptDiscovery } from '@oguard/javascript';
import type { Command, Project, Provision, RepositoryModel, Tree, Unit, UnitCheck } from '@oguard/model';
import { byText, isInside, unique } from '@oguard/util';
import type { Found } from './others.ts';

/** Puts adapters' units into the project graph. One folder is one project, whatever languages it holds. */
export function join(
  { units: packages, problem, filesRead: _filesRead, ...own }: JavaScriptDiscovery,
  found: Found[],
  { checks, tree }: { checks: Provision<'check'>[]; tree: Tree },
): RepositoryModel {
  const projects = new Map<string, Project>(
    packages.map(({ checks: commands, build, ...unit }) => [
      unit.root,
      { ...unit, commands: [...commands, ...(build ? [build] : [])] },
    ]),
  );
  const model: RepositoryModel = {
    ...own,
    projects: [],
    ...(found.length > 0 && { languages: {}, listed: {} }),
    obstacle: problem ? { ...problem, inSetup: true } : found.find((each) => each.problem)?.problem,
  };
  for (const { root, name } of found.flatMap(({ units }) => units)) {
    const isTaken = [...projects.values()].some((project) => project.name === name);
    const project: Project = { name: isTaken ? `${name} (${root})` : name, root, dependencies: [], commands: [], refused: [] };
    if (!projects.has(root)) projects.set(root, project);
  }

  for (const source of found) {
    const { language, units } = source;
    const descriptor = languageNamed(language);
    if (language) model.languages![language] = units.map(({ root }) => root);
    const adopted = adoptLinters([...projects.values()], source);
    for (const unit of units) {
      const project = projects.get(unit.root)!;
      const needs = units.filter(({ name }) => unit.dependencies.includes(name)).map(({ root }) => projects.get(root)!.name);
      project.dependencies = unique([...project.dependencies, ...needs]).filter((name) => name !== project.name);
      if (isBuiltByUnit(descriptor)) project.builtWith = [...(project.builtWith ?? []), ...needs];
      for (const check of unit.checks) {
        const overrides = checks.filter(({ id }) => id === check.kind);
        const override = overrides.find(({ from }) => from.folder === unit.root);
        const same = project.commands.filter(({ kind }) => kind === check.kind);
        const id = `${check.kind}:${project.name}${same.length > 0 ? `#${check.provider ?? same.length + 1}` : ''}`;
        if (override && same.length === 0)
          project.commands.push(
            withSettings(blankCommand(id, check.kind, project, override.check.command, 'policy'), override.check),
          );
        // The repository's own script or Nx target for the same tool knows more than we do.
        const programs = check.kind === 'lint' ? descriptor?.tools.linter?.program : descriptor?.tools.programs;
        const isDeclared =
          same.some((command) => !command.provided && (!project.manifest || programs?.test(command.line))) ||
          adopted.some(({ cwd, provided }) => provided?.check.provider === check.provider && isInside(unit.root, cwd));
        if (override || isDeclared || overrides.some(({ from }) => from.layer !== 'module')) continue;
        const tests = check.tests?.filter((path) => tree.files.has(path));
        if (tests?.length === 0) continue;
        project.commands.push(commandOf(id, check, unit, project, source));
        if (tests) model.listed![id] = tests;
      }
    }
    // A unit's own policy may have given it such a command meanwhile.
    adoptLinters([...projects.values()], source);
  }
  return { ...model, projects: [...projects.values()].toSorted((a, b) => byText(a.root, b.root)) };
}

/** Hands the repository's own commands that only run a language's linter to its provider, and gives those back. */
function adoptLinters(projects: Project[], source: Found): Command[] {
  const linter = languageNamed(source.language)?.tools.linter;
  const adopted: Command[] = [];
  for (const project of linter ? projects : [])
    project.commands = project.commands.map((own) => {
      const check = own.kind === 'lint' && own.tool === 'other' ? linter?.adopt(own, source.units) : undefined;
      if (!check) return own;
      const { tool, inputs, provided } = commandOf(own.id, check, project, project, source);
      // Only a checker whose output cannot be read waits for final mode.
      adopted.push({ ...own, tool, inputs, provided, nx: undefined, extra: undefined, when: own.extra ? undefined : own.when });
      return adopted.at(-1)!;
    });
  return adopted;
}

function commandOf(
  id: string,
  { tests: _tests, ...check }: UnitCheck,
  unit: Pick<Unit, 'root'>,
  project: Project,
  { language, plugin }: Found,
): Command {
  const { kind, line, cwd = unit.root, reads = [], variables = [], versions = [], serial } = check;
  return {
    ...blankCommand(id, kind, project, line, plugin ? `the plugin ${plugin.id}` : `the ${language} adapter`),
    cwd,
    tool: 'provided',
    serial,
    // A plugin's `versions` hold what its lines printed in its own process.
    inputs: { globs: reads, variables, commands: plugin ? [] : versions },
    provided: {
      language,
      plugin: plugin && {
        id: plugin.id,
        files: plugin.files,
        stamp: plugin.stamp,
        tree: plugin.tree,
        capabilities: plugin.capabilities,
      },
      check: { ...check, cwd },
    },
  };
}
