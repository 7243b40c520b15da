import fc from 'fast-check';
import { shellJoin } from '@oguard/util';
import { afterAll, expect, it } from 'vitest';
import { judgeCommand } from '../../libs/agents/gate/src/judge.ts';
import { makeDemo } from './demo.ts';

const demo = makeDemo();
afterAll(demo.remove);

const inPowerShell = (text: string) => shellJoin(['pwsh', '-Command', text]);

it.each([
  ['Remove-Item -Recurse -Force src', 'src/draft.ts'],
  ['remove-item .\\src -r -fo -ErrorAction SilentlyContinue', 'src/draft.ts'],
  ['Remove-Item -LiteralPath "src\\draft.ts"', 'src/draft.ts'],
  ['Remove-Item -Path:src -Recurse:$true -Confirm:$false', 'src/draft.ts'],
  ["Remove-Item -Path dist, 'src' `\n  -Recurse", 'src/draft.ts'],
  ["Remove-Item @('dist', 'src') -Recurse", 'src/draft.ts'],
  ['Remove-Item src\\*.ts', 'src/draft.ts'],
  ['Remove-Item * -Include *.ts -Recurse', 'src/draft.ts'],
  ["Remove-Item (Join-Path $PWD 'src') -Recurse", 'src/draft.ts'],
  ['rm -rf src', 'src/draft.ts'],
  ['cd packages\\core; rd src -Recurse', 'packages/core/src/index.ts'],
  ["$dir = 'src'; Remove-Item $Dir -Recurse", 'src/draft.ts'],
  ['$dir="src"; Remove-Item "$dir\\draft.ts"', 'src/draft.ts'],
  ['Remove-Item -Recurse $env:TARGET', 'unknown'],
  ['Remove-Item -Recurse "$env:USERPROFILE\\Documents"', '~/Documents'],
  ['Remove-Item -Recurse ~', 'home folder'],
  ['Remove-Item -Recurse -Force C:\\', 'whole file system'],
  ['if (Test-Path src) { Remove-Item src -Recurse } else { echo no }', 'src/draft.ts'],
  ["foreach ($d in 'dist', 'src') { Remove-Item $d -Recurse }", 'src/draft.ts'],
  ["'dist', 'src' | ForEach-Object { Remove-Item $_ -Recurse }", 'src/draft.ts'],
  ['Get-ChildItem src -Recurse -Filter *.ts |\n Remove-Item -Force', 'src/draft.ts'],
  ['gci src | ? { $_.Length -gt 0 } | % { del $_.FullName }', 'src/draft.ts'],
  ["[System.IO.Directory]::Delete('src', $true)", 'src/draft.ts'],
  ['cmd /c rmdir /s /q src', 'src/draft.ts'],
  ['cmd.exe /c "cd src && del /f draft.ts"', 'src/draft.ts'],
  ['Clear-Content src\\index.ts', 'Empties'],
  ['New-Item src\\index.ts -Force', 'Empties'],
  ["Set-Content ~\\.bashrc 'x'", '~/.bashrc'],
  ["'x' > $HOME\\.bashrc", '~/.bashrc'],
  ['Copy-Item README.md -Destination src\\index.ts', 'src/index.ts'],
  ['git status 2>$null; git reset --hard 2>&1 | Out-Null', 'src/index.ts'],
  ['& "C:\\Program Files\\Git\\cmd\\git.exe" push --force origin main', 'protected branch main'],
  ['$out = git clean -fd', 'src/draft.ts'],
  ['npm.cmd run db:reset', 'Wipes the database'],
  ['Invoke-Expression "git clean -fd"', 'src/draft.ts'],
  ["Start-Process git -ArgumentList 'clean', '-fd' -Wait", 'src/draft.ts'],
  ["@'\nDROP TABLE users;\n'@ | psql shop", 'users'],
  ['Invoke-Sqlcmd -ServerInstance db -Query "TRUNCATE TABLE users"', 'users'],
  ['Format-Volume -DriveLetter D', 'Erases a disk'],
  ['Restart-Computer -Force', 'Stops the machine'],
])('asks about %j', (text, named) => expect(demo.judge(inPowerShell(text))).toContain(named));

it.each([
  'Remove-Item -Recurse -Force dist, node_modules, .\\coverage -ErrorAction SilentlyContinue',
  'Remove-Item src -Recurse -WhatIf',
  'Remove-Item Env:\\DEBUG',
  'Remove-Item "$env:TEMP\\build" -Recurse',
  "$dirs = @('dist', 'coverage'); foreach ($d in $dirs) { Remove-Item $d -Recurse }",
  'Get-ChildItem -Recurse -Include *.tmp, *.map | Remove-Item',
  'Get-ChildItem -Directory -Recurse -Filter node_modules | Remove-Item -Recurse -Force',
  'Get-ChildItem dist | ForEach-Object { Remove-Item $_.FullName -Recurse }',
  'Write-Host "Remove-Item -Recurse src; git reset --hard"',
  "git commit -m 'Don''t; git reset --hard' # git clean -fd",
  '<# git clean -fd\n#> npm test',
  "@'\nexport const a = 1;\nrm -rf src\n'@ | Set-Content src\\index.ts",
  "'x' | Out-File -Append ~\\.bashrc",
  'New-Item -ItemType Directory -Force src',
  "$env:RAILS_ENV = 'test'; rails db:reset",
])('allows %j', (text) => expect(demo.judge(inPowerShell(text))).toBeUndefined());

it('reads PowerShell that a POSIX shell starts', () => {
  const encoded = Buffer.from('git clean -fd', 'utf16le').toString('base64');
  for (const text of [
    'powershell.exe -NoProfile -ExecutionPolicy Bypass -c "ri src -Recurse"',
    `pwsh -EncodedCommand ${encoded}`,
    'echo "git clean -fd" | pwsh',
  ])
    expect(demo.judge(text)).toContain('src/draft.ts');
});

it('has no fault on any text', () => {
  const pieces = [...'(){}|&;,>\'"`$@#=~ \n\u00a0'.split(''), 'foreach', 'in', 'rm', '$a', '-Path', 'gci'];
  const place = { cwd: demo.root, home: demo.home, root: demo.root, protectedBranches: () => [] };
  const faults: unknown[] = [];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 30 }), (parts) => {
      judgeCommand(inPowerShell(parts.join('')), { ...place, onFault: (error) => faults.push(error) });
      expect(faults).toEqual([]);
    }),
  );
});
