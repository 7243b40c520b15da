// In each, `api` depends on `core`, and `web` on neither.
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { InProcessRepo } from './in-process.ts';
import { LONG } from './long.ts';

const pyproject = (name, needs = '') => `[project]\nname = "${name}"\nversion = "1.0"\ndependencies = [${needs}]\n`;

export const PYTHON = {
  '.gitignore': '.venv\nnode_modules\n',
  'pyproject.toml': '[tool.uv.workspace]\nmembers = ["py/*"]\n',
  'py/core/pyproject.toml': pyproject('shop-core'),
  'py/core/src/shop_core/__init__.py': '',
  'py/core/src/shop_core/tax.py': 'def tax(net):\n    return net * 25 // 100\n',
  'py/core/src/shop_core/names.py': 'def shout(text):\n    return text.upper()\n',
  'py/core/tests/test_tax.py': 'from shop_core import tax\n\n\ndef test_taxes():\n    assert tax.tax(100) == 25\n',
  'py/core/tests/test_names.py': 'from shop_core.names import shout\n\n\ndef test_shouts():\n    assert shout("a") == "A"\n',
  'py/api/pyproject.toml': pyproject('shop-api', '"shop_core>=1"'),
  'py/api/shop_api/__init__.py': 'from .gross import gross\n',
  'py/api/shop_api/gross.py': 'from shop_core.tax import tax\n\n\ndef gross(net):\n    return net + tax(net)\n',
  'py/api/tests/test_gross.py':
    'import shop_api\n\n\nclass TestGross:\n    def test_adds_tax(self):\n        assert shop_api.gross(200) == 250\n',
  'py/web/pyproject.toml': pyproject('shop-web'),
  'py/web/test_title.py': 'def test_titles():\n    assert "shop".title() == "Shop"\n',
};

const crate = (name, needs = '') =>
  `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n\n[dependencies]\n${needs}\n`;

export const RUST = {
  '.gitignore': 'target\n',
  'Cargo.toml': '[workspace]\nresolver = "2"\nmembers = ["crates/*"]\n',
  'crates/core/Cargo.toml': crate('shop_core'),
  'crates/core/src/lib.rs': 'mod tax;\npub use tax::*;\n',
  'crates/core/src/tax.rs': `pub fn tax(net: i32) -> i32 {
    net * 25 / 100
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn taxes() {
        assert_eq!(tax(100), 25);
    }
}
`,
  'crates/api/Cargo.toml': crate('shop_api', 'shop_core = { path = "../core" }'),
  'crates/api/src/lib.rs': 'pub fn gross(net: i32) -> i32 {\n    net + shop_core::tax(net)\n}\n',
  'crates/api/tests/gross.rs': '#[test]\nfn adds_tax() {\n    assert_eq!(shop_api::gross(200), 250);\n}\n',
  'crates/web/Cargo.toml': crate('shop_web'),
  'crates/web/src/lib.rs': '#[test]\nfn titles() {\n    assert_eq!("shop".len(), 4);\n}\n',
};

export const junit = (name, title, body) =>
  `package shop;\n\nimport static org.junit.Assert.*;\nimport org.junit.*;\n\npublic class ${name} {\n  @Test\n  public void ${title}() {\n    ${body};\n  }\n}\n`;

const JAVA = {
  '.gitignore': 'target\nbuild\n',
  'core/src/main/java/shop/Tax.java':
    'package shop;\n\npublic class Tax {\n  public static final int FEE = 0;\n\n  public static int of(int net) {\n    return net * 25 / 100;\n  }\n}\n',
  'core/src/test/java/shop/TaxTest.java': junit('TaxTest', 'taxes', 'assertEquals(25, Tax.of(100))'),
  'api/src/main/java/shop/Gross.java':
    'package shop;\n\npublic class Gross {\n  public static int of(int net) {\n    return net + Tax.of(net) + Tax.FEE;\n  }\n}\n',
  'api/src/test/java/shop/GrossTest.java': junit('GrossTest', 'addsTax', 'assertEquals(250, Gross.of(200))'),
  'web/src/test/java/shop/TitleTest.java': junit('TitleTest', 'titles', 'assertEquals(4, "shop".length())'),
};

const coordinates = (group, name, version) =>
  `<groupId>${group}</groupId><artifactId>${name}</artifactId><version>${version}</version>`;
const installed = (name) =>
  spawnSync('sh', ['-c', `ls /usr/share/maven-repo/org/apache/maven/plugins/${name} | sort -V | tail -1`], {
    encoding: 'utf8',
  }).stdout.trim();
const plugins = ['resources', 'compiler', 'surefire']
  .map((name) => `maven-${name}-plugin`)
  .map((name) => `<plugin>${coordinates('org.apache.maven.plugins', name, installed(name))}</plugin>`);
const pom = (body) => `<project><modelVersion>4.0.0</modelVersion>\n${body}\n</project>\n`;
const member = (name, needs = '') =>
  pom(`<parent>${coordinates('shop', 'shop', 1)}</parent><artifactId>${name}</artifactId><dependencies>${needs}</dependencies>`);

export const MAVEN = {
  ...JAVA,
  // Debian's Surefire idles ten seconds after each process that it forks, so only the long run has it fork.
  '.mvn/maven.config': `-Dmaven.repo.local=/usr/share/maven-repo\n-DforkCount=${LONG ? 1 : 0}\n`,
  'pom.xml': pom(`${coordinates('shop', 'shop', 1)}<packaging>pom</packaging>
<modules><module>core</module><module>api</module><module>web</module></modules>
<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
<dependencies><dependency>${coordinates('junit', 'junit', '4.x')}<scope>test</scope></dependency></dependencies>
<build><plugins>${plugins.join('\n')}</plugins></build>`),
  'core/pom.xml': member('core'),
  'api/pom.xml': member('api', `<dependency>${coordinates('shop', 'core', 1)}</dependency>`),
  'web/pom.xml': member('web'),
};

export const GRADLE = {
  ...JAVA,
  'settings.gradle': "rootProject.name = 'shop'\ninclude 'core',\n  'api', 'web'\n",
  'build.gradle': `subprojects {
  apply plugin: 'java'
  dependencies { testImplementation files('/usr/share/java/junit4.jar', '/usr/share/java/hamcrest.jar') }
}
`,
  'api/build.gradle': "dependencies { implementation project(':core') }\n",
};

export function javaRepo(files) {
  const repo = InProcessRepo.of(files);
  repo.env.GRADLE_USER_HOME = `${repo.outside}/gradle`;
  // These runs are too short to gain from the optimising compiler or a parallel collector.
  repo.env.JAVA_TOOL_OPTIONS = '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData';
  return repo;
}

/** An environment whose PATH has what the guard itself needs, and no toolchain. */
export function withoutToolchains(repo) {
  const bin = join(repo.outside, 'bin');
  mkdirSync(bin);
  for (const program of ['git', 'sh'])
    symlinkSync(spawnSync('sh', ['-c', `command -v ${program}`], { encoding: 'utf8' }).stdout.trim(), join(bin, program));
  // Commands also get the folder of Node itself, which may be /usr/bin.
  copyFileSync(process.execPath, join(bin, 'node'));
  // A Node that is linked to shared libraries looks for them beside its folder.
  symlinkSync(join(process.execPath, '../../lib'), join(repo.outside, 'lib'));
  return { node: join(bin, 'node'), env: { PATH: bin, JAVA_HOME: '' } };
}
