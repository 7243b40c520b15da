export interface ProjectLinks {
  name: string;
  dependencies: string[];
  teardown?: string | undefined;
}

/** The names of the projects that Playwright runs for the sake of one: its dependencies, theirs, and each one's teardown. */
export function supportersOf(name: string, projects: ProjectLinks[]): string[] {
  const found = new Set([name]);
  for (const each of found)
    for (const { dependencies, teardown } of projects.filter((project) => project.name === each))
      for (const other of [...dependencies, ...(teardown ? [teardown] : [])]) found.add(other);
  return [...found].slice(1);
}
