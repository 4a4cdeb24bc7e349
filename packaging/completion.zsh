#compdef cure

local -a subcommands libraries
subcommands=(
    'run:run a program and name the cause if it fails on the GPU'
    'status:show what each watched process is doing now'
    'explain:explain a code, a log, a core dump or a saved report'
    'doctor:find why CUDA does not work on this machine, or for a program'
    'devices:list the GPUs'
    'export:write every status as constants for a programming language'
)
libraries=(driver runtime runtime-before-10.1 cublas cufft cusparse cusolver curand nvjpeg npp
    nvrtc nvjitlink nvml cudnn cudnn-8 nccl xid)
local help='(- *)--help[show the options]' json='--json[print JSON]'

if ((CURRENT == 2)); then
    _arguments $help '(- *)--version[show the version]' '1:command:{_describe command subcommands}'
    return
fi

shift words
((CURRENT--))
case $words[1] in
run)
    _arguments -S -A '-*' $help \
        '--report=[keep the report and its evidence]:folder:_files -/' \
        '--hang=[report a kernel that runs for this long]:seconds' \
        '--guard[find overruns that would not fault]' \
        '--guard-memory=[spend at most this on guarding]:size' \
        '--guard-align=[align guarded allocations to this]:bytes' \
        '--guard-start[put the unmapped memory before each allocation]' \
        '--no-dump[take no GPU core dump]' \
        '--abort[let the driver abort a process after its dump]' \
        '--trace[print each call of the driver]' \
        '*--fail=[make a call of the driver fail]:rule' \
        '--runtime[swap in the open CUDA runtime]' \
        '*::command:_normal'
    ;;
status)
    _arguments -S $help $json '1:pid or folder:_files -/'
    ;;
explain)
    _arguments -S $help $json "--library=[look in one library]:library:($libraries)" '*:file:_files'
    ;;
doctor)
    _arguments -S $help $json \
        '*--gpu=[judge for this GPU]:architecture (sm_NN)' \
        '--driver=[judge for this driver]:version' \
        '--timeout=[wait this long for the driver]:seconds' \
        '*:program or library:_files'
    ;;
devices)
    _arguments $help $json '--all[show every attribute]'
    ;;
export)
    _arguments $help \
        '--lang=[the language]:language:(c fortran go java json pascal python rust)' \
        "*--library=[only this library]:library:($libraries device-attributes)" \
        '--package=[the package, in Go and Java]:name'
    ;;
esac
