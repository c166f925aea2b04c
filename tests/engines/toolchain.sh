# Installs and wraps the compilers for C, C++ and C#, with warnings as errors. Source it in the project's root, with
# `library` set to the folder of libpulsegate_c.so and `out` to one for the programs.

tests/engines/install
if [ -d target/dotnet ]; then
  export DOTNET_ROOT=$PWD/target/dotnet/lib/dotnet
  PATH=$DOTNET_ROOT:$PATH
fi
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
export LD_LIBRARY_PATH=$library${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
dotnet_root=$(dirname "$(realpath "$(command -v dotnet)")")

mkdir -p "$out"
dotnet build client/csharp/Dotnet~ --configuration Release --disable-build-servers --verbosity quiet --artifacts-path "$out/build" \
  -property:RestoreConfigFile="$PWD/tests/engines/nuget.config"
cp "$out/build/bin/Pulsegate/release/Pulsegate.dll" "$out"

# native_program NAME COMPILER ARGUMENT...
native_program() {
  "${@:2}" -O2 -Wall -Wextra -Wpedantic -Wconversion -Werror -Iclient/c/include -L"$library" -lpulsegate_c -o "$out/$1"
}

# csharp NAME.dll ARGUMENT...: compiles for .NET Standard 2.1, so that both `dotnet` and `mono` can run it.
csharp() {
  local compilers=("$dotnet_root"/sdk/8.*/Roslyn/bincore/csc.dll)
  dotnet "${compilers[0]}" -nologo -langversion:9 -warnaserror -warn:5 -optimize -out:"$out/$1" -reference:"$out/Pulsegate.dll" \
    -reference:"$dotnet_root/packs/NETStandard.Library.Ref/2.1.0/ref/netstandard2.1/netstandard.dll" "${@:2}"
  echo '{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "8.0.0"}}}' >"$out/${1%.dll}.runtimeconfig.json"
}
