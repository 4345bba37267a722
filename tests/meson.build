catch2_dep = dependency('catch2', version: '>=2.13', include_type: 'system', required: wanted['tests'])
python = find_program('python3', version: '>=3.10', required: wanted['tests'])
summary('tests', catch2_dep.found() and python.found(), section: 'Optional parts', bool_yn: true)
if not (catch2_dep.found() and python.found())
  subdir_done()
endif

test_includes = include_directories('.')
# Optimising the tests would take far longer than running them does.
test_options = ['optimization=0']
test_settings = {'timeout': 1200, 'env': {'TZ': 'UTC', 'PYTHONDONTWRITEBYTECODE': '1'}}
kernels = {'x86_64': ['avx512', 'avx2'], 'aarch64': ['neon']}.get(host_machine.cpu_family(), []) + ['portable']
subdir('support')

# FOLDER/meson.build sets any of:
#   sources        Catch2 files, which become one program, FOLDER_test
#   sources_with   {'PART': files(...)}: more of them, for when that optional part is there
#   by_kernel      a Catch2 tag, whose tests are run once under each kernel
#   scripts        Python tests of the command, whose path is their one argument
programs = {}
units = []
all_parts = []
foreach folder : ['core', 'schema', 'view', 'json', 'xml', 'flat', 'sink', 'infer', 'pipeline', 'io', 'parallel', 'dataset', 'openapi', 'columnar', 'boost', 'cli']
  sources = []
  sources_with = {}
  by_kernel = ''
  scripts = []
  subdir(folder)

  parts = []
  foreach name, more : sources_with
    if optional[name].found()
      parts += optional[name]
      sources += more
    else
      message('Left out: the tests in', folder, 'that need', name)
    endif
  endforeach
  includes = []
  foreach source : sources
    includes += '#include "@0@/@1@"'.format(folder, fs.name(source))
  endforeach
  if sources.length() > 0
    unit = configure_file(
      input: 'support/unit.cpp.in',
      output: folder + '_unit.cpp',
      configuration: {'INCLUDES': '\n'.join(includes)},
    )
    programs += {folder: {'unit': unit, 'parts': parts, 'by_kernel': by_kernel}}
    units += unit
    all_parts += parts
  endif
  foreach script : scripts
    test(fs.stem(script), python, args: [script, rowlens_exe], suite: 'command', kwargs: test_settings)
  endforeach
endforeach

# The units are of one target only so that they share a precompiled header. Each program takes just its own.
all_units = static_library(
  'test_units',
  units,
  cpp_pch: 'support/precompiled.hpp',
  cpp_args: cpp.get_supported_arguments('-fpch-instantiate-templates'),
  include_directories: 'support',
  dependencies: [test_dep.partial_dependency(compile_args: true, includes: true), all_parts],
  override_options: ['unity=off'] + test_options,
  pic: false,
  build_by_default: false,
)
foreach folder, each : programs
  program = executable(
    folder + '_test',
    objects: all_units.extract_objects(each['unit']),
    dependencies: [test_dep, each['parts']],
    override_options: ['unity=off'],
  )
  by_kernel = each['by_kernel']
  test(folder, program, args: by_kernel == '' ? [] : '~' + by_kernel, suite: 'library', kwargs: test_settings)
  foreach kernel : by_kernel == '' ? [] : kernels
    settings = test_settings + {'env': test_settings['env'] + {'ROWLENS_KERNEL': kernel}}
    test(folder + '-' + kernel, program, args: by_kernel, suite: 'library', kwargs: settings)
  endforeach
endforeach

subdir('cases')
subdir('fuzz')
subdir('cluster')
test('real_files', python, args: [files('real_files_test.py'), rowlens_exe], suite: 'command', kwargs: test_settings)
test('manual', python, args: [files('manual_test.py'), rowlens_exe], suite: 'command', kwargs: test_settings)
test('layout', python, args: files('layout_test.py'), suite: 'layout', kwargs: test_settings)

build_folder = meson.global_build_root()
compile_fail_test = files('compile_fail_test.py')
subdir('compile_fail')
foreach name, tests : {'alone': 'Alone', 'together': 'Together'}
  args = [files('headers_test.py'), build_folder, '-k' + tests]
  test('headers_' + name, python, args: args, suite: name, priority: 1, kwargs: test_settings)
endforeach
