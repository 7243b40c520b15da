// The suites that a repository has and the guard does not run.
import type { BlindSpot, OtherSuite, Project } from '@oguard/model';
import { groupBy, listed, wordsOf } from '@oguard/util';
import { inPolicy, inProjects, spot, type Overview } from './overview.ts';

/** Words of a name that say how tests are run or shown, and not which. */
const MANNERS = /^(tests?|all|ci|cov|coverage|run|once|tap|junit|json|html|lcov|verbose|silent|quiet)$/;
const RUNS_OTHERS = /e2e|integration|playwright|cypress|\s(-c|--config|--project)[ =]/;

/** `test:cov` and its like run the main suite again, so nothing is lost without them. */
function repeatsMain({ name, commands }: OtherSuite, project: Project): boolean {
  const main = project.commands.filter(({ kind }) => kind === 'test');
  const hasOthers = (line: string): boolean =>
    RUNS_OTHERS.test(line) && !main.some((each) => line.includes(each.line) && RUNS_OTHERS.test(each.line));
  return main.length > 0 && wordsOf(name).every((word) => MANNERS.test(word)) && !commands.some(({ line }) => hasOthers(line));
}

export const furtherSuitesOf = (project: Project): OtherSuite[] =>
  (project.otherSuites ?? []).filter((suite) => !repeatsMain(suite, project));

/** Test scripts that watch or edit files, where no other runs in their place. */
export const watchingTestsOf = ({ commands, refused }: Project): Project['refused'] =>
  commands.some(({ kind }) => kind === 'test') ? [] : refused.filter(({ kind }) => kind === 'test');

export function suiteSpots(overview: Overview): BlindSpot[] {
  const { projects, model, isOn } = overview;
  const off = projects.flatMap((project) =>
    furtherSuitesOf(project)
      .filter((suite) => !isOn(suite, project))
      .map((suite) => ({ project, suite })),
  );
  // `test:browser:firefox` goes with `test:browser:webkit`.
  const families = groupBy(off, ({ suite }) => suite.name.split(':').slice(0, 2).join(':'));
  const unnamed = Array.from(families.values(), (same) => {
    const [{ project, suite }] = same;
    const [names, owners] = [new Set(same.map((each) => each.suite.name)), same.map((each) => each.project.name)];
    const check = model.named[suite.name]?.project === project.name ? suite.name : suite.id;
    const paths = project.root === '.' ? '' : `, paths: ['${project.root}/**']`;
    const entry = `invariants: [{ id: ${wordsOf(check).join('-')}, check: '${check}'${paths} }]`;
    return spot(
      'suite-left-out',
      `The guard leaves out ${listed([...names])}${inProjects(owners, overview)}, as a second suite may touch real services.`,
      `If it is safe to run, ${inPolicy(entry)}.${same.length > 1 ? ' Do the same for the others.' : ''}`,
      owners,
    );
  });
  const watching = projects.flatMap((project) =>
    watchingTestsOf(project).map((refusal) => ({ ...refusal, project: project.name })),
  );
  const refused = Array.from(groupBy(watching, ({ name, reason }) => `${name} ${reason}`).values(), (same) => {
    const [{ name, reason }] = same;
    const owners = same.map(({ project }) => project);
    const message = `The guard never runs \`${name}\`${inProjects(owners, overview)}, because ${reason}.`;
    return spot('suite-left-out', message, 'Add a `test:ci` script that runs the tests once, and changes no file.', owners);
  });
  return [...unnamed, ...refused];
}
