# Usage: powershell -ExecutionPolicy Bypass -File install\install.ps1 [ARGUMENT...]
#
# Builds mopup, installs its six executables and runs `mopup init` with the arguments.
# With --dry-run or --help nothing is installed.
#
#   INSTALL_DIR    where the executables go (default: .local\bin in your profile)
#   PREBUILT_DIR   take them from this folder and build nothing (default: bin\ in a release archive)
#Requires -Version 5.1
Set-StrictMode -Version 3
$ErrorActionPreference = 'Stop'

$suffix = if ([IO.Path]::DirectorySeparatorChar -eq '\') { '.exe' } else { '' }
$mopup = "mopup$suffix"
# `mopup` goes last: it is the one that people check the version of.
$executables = 'mopup-worktree-gate', 'mopup-claim-poster', 'mopup-collision-checker',
    'mopup-reaper-launcher', 'mopup-session-cleaner', 'mopup' | ForEach-Object { "$_$suffix" }
$initArguments = $args
$temporary = [Collections.Generic.List[string]]::new()

function Get-FullPath([string] $path) {
    $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($path)
}

function Add-TemporaryFolder([string] $parent) {
    $path = [IO.Path]::Combine($parent, ".mopup-install.$([IO.Path]::GetRandomFileName())")
    $temporary.Add([IO.Directory]::CreateDirectory($path).FullName)
    $path
}

function Get-Source {
    $root = [IO.Path]::GetDirectoryName($PSScriptRoot)
    if ($env:PREBUILT_DIR) { return Get-FullPath $env:PREBUILT_DIR }
    if (-not [IO.File]::Exists([IO.Path]::Combine($root, 'Cargo.toml'))) {
        return [IO.Path]::Combine($root, 'bin')
    }
    if (-not (Get-Command cargo -ErrorAction Ignore)) {
        throw 'cargo is not on PATH. Install Rust (https://rustup.rs), or use a release archive.'
    }
    $build = Add-TemporaryFolder ([IO.Path]::GetTempPath())
    cargo install --locked --no-track --path $root --root $build | Out-Host
    if ($LASTEXITCODE) { throw 'the build failed; nothing was installed' }
    [IO.Path]::Combine($build, 'bin')
}

function Assert-Complete([string] $source) {
    foreach ($name in $executables) {
        $file = [IO.FileInfo] [IO.Path]::Combine($source, $name)
        if (-not $file.Exists -or $file.Length -eq 0) {
            throw "$file is missing or empty; nothing was installed"
        }
    }
    & ([IO.Path]::Combine($source, $mopup)) --version | Out-Null
    if ($LASTEXITCODE) { throw "$mopup does not run on this system; nothing was installed" }
}

# One rename puts the new file in place, so a session never finds a hook missing or half written.
# Windows refuses that while the old one runs. A hook is over in a moment, so this tries again; only
# what keeps running, such as `mopup watch`, is moved aside first, which Windows does allow.
function Move-IntoPlace([string] $new, [string] $target) {
    $deadline = [DateTime]::UtcNow.AddSeconds(5)
    while (-not (Rename-Over $new $target)) {
        if ([DateTime]::UtcNow -gt $deadline) {
            $aside = "$new.old"
            [IO.File]::Move($target, $aside)
            try { [IO.File]::Move($new, $target) } catch { [IO.File]::Move($aside, $target); throw }
            return
        }
        Start-Sleep -Milliseconds 20
    }
}

function Rename-Over([string] $new, [string] $target) {
    if ($PSVersionTable.PSVersion.Major -ge 7) {
        try { [IO.File]::Move($new, $target, $true); return $true } catch { return $false }
    }
    # Windows PowerShell's own Move-Item deletes the target first.
    if (-not ('Mopup.Native' -as [type])) {
        Add-Type -Namespace Mopup -Name Native -MemberDefinition '
            [DllImport("kernel32.dll", CharSet = CharSet.Unicode)]
            public static extern bool MoveFileEx(string from, string to, int flags);'
    }
    $replaceExisting = 1
    [Mopup.Native]::MoveFileEx($new, $target, $replaceExisting)
}

function Install-Executables([string] $source, [string] $destination) {
    try {
        $staging = Add-TemporaryFolder $destination
    } catch {
        throw "cannot write to $destination; set INSTALL_DIR to another folder"
    }
    # Earlier runs leave behind what was still running. It can go once it has ended.
    $temporary.AddRange([IO.Directory]::GetDirectories($destination, '.mopup-install.*'))
    foreach ($name in $executables) {
        $target = [IO.Path]::Combine($destination, $name)
        if ([IO.Directory]::Exists($target)) { throw "$target is a folder; nothing was installed" }
        [IO.File]::Copy([IO.Path]::Combine($source, $name), [IO.Path]::Combine($staging, $name))
    }
    foreach ($name in $executables) {
        Move-IntoPlace ([IO.Path]::Combine($staging, $name)) ([IO.Path]::Combine($destination, $name))
    }
}

try {
    $destination = [IO.Path]::Combine($HOME, '.local', 'bin')
    if ($env:INSTALL_DIR) { $destination = (Get-FullPath $env:INSTALL_DIR).TrimEnd('\', '/') }
    $source = Get-Source
    Assert-Complete $source

    $rehearsal = $initArguments | Where-Object { $_ -cin '--dry-run', '--help', '-h' } | Select-Object -First 1
    if ($rehearsal) {
        "Without $rehearsal, the executables would be installed in $destination"
        & ([IO.Path]::Combine($source, $mopup)) init @initArguments
        exit $LASTEXITCODE
    }

    Install-Executables $source $destination
    $installed = [IO.Path]::Combine($destination, $mopup)
    "Installed $(& $installed --version) in $destination"
    if ($destination -notin "$env:PATH".Split([IO.Path]::PathSeparator).TrimEnd('\', '/')) {
        "Add $destination to your PATH: agents are told to run mopup by name."
    }
    & $installed init @initArguments
    exit $LASTEXITCODE
} catch {
    [Console]::Error.WriteLine("install.ps1: $($_.Exception.Message)")
    exit 1
} finally {
    foreach ($folder in $temporary) {
        Remove-Item -LiteralPath $folder -Recurse -Force -ErrorAction Ignore
    }
}
