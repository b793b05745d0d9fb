#!/usr/bin/env bash
# Builds the fuzzers with ASan and UBSan, and runs each: tests/fuzz/run.sh [SECONDS [NAME...]]
# It needs clang-19 and libclang-rt-19-dev. Corpora and failing inputs stay in build-fuzz/.
set -euo pipefail
cd "$(dirname "$0")/../.."

seconds=${1:-60}
names=("${@:2}")
if ((${#names[@]} == 0)); then names=(csv dates json keys kff npy_header sequences table); fi

# Sets the sources that a harness tests, and some valid inputs to start from.
describe() {
  case $1 in
    csv)
      sources=(lib/{csv,json,keys}/*.cpp lib/runs/{layout,region}.cpp
        lib/base/{failure,machine,thread_pool}.cpp)
      seeds=($',1,2r\na,"b\r\n""c"\r\n"a"x,5" d\r' $';2,2n\na;-1.5e3\nb;"NA"\nc;12345678901234567') ;;
    dates)
      sources=(lib/keys/date*.cpp lib/base/failure.cpp)
      seeds=($'\n2024-W05-3T10:00:60.5+01:00' $'dmy\nFri, 1st Mar 24 3:04 p.m. GMT' $'%d.%f %z\n1.5 Z') ;;
    json)
      sources=(lib/{json,keys}/*.cpp lib/csv/{number,reader,unit}.cpp lib/base/failure.cpp)
      seeds=($'a[1].b\n{"a":[null,{"b":-1.5e3}]}\n{"a.1":{"b":["\\ud83d\\ude00\\n",true]}}') ;;
    keys)
      sources=(lib/{json,keys}/*.cpp lib/csv/{number,reader,unit}.cpp lib/base/failure.cpp)
      seeds=($',\n2.2b,3.4nr\na, -1.50,b\nc, 12,d' $'\n2,2Vf\nx a1.tar.gz\ny a~01' $'\n1g\n1e3\nnan') ;;
    kff)
      sources=(lib/io/kff/{blocks,reader}.cpp
        lib/kmers/{letters,merge,parts,records,runs}.cpp
        lib/base/{failure,file,host_memory,machine,scratch,thread_pool}.cpp)
      seeds=()
      mkdir -p build-fuzz/kff/corpus
      python3 tests/cli/kff_files.py build-fuzz/kff/corpus ;;
    npy_header)
      # The harness parses a string, and never reaches the calls that read a file.
      sources=(lib/io/rows/npy_header.cpp lib/base/failure.cpp
        -no-pie "-Wl,--unresolved-symbols=ignore-in-object-files")
      seeds=("{'descr': '>f4', 'fortran_order': True, 'shape': (4294967296, 3L), }") ;;
    sequences)
      sources=(lib/io/{sequences/{parser,parser_branches,reader},text_decoder}.cpp lib/kmers/letters.cpp
        lib/base/{failure,machine,thread_pool}.cpp)
      seeds=($'~1;c\n>a\nAC GT\nNac\n>b\nTTT' $'~1@a\nACGT\n+a\n@III\n@b\nAC\nG\n+\n+\nII\n') ;;
    table)
      sources=(lib/io/rows/{table_*,text_block}.cpp lib/csv/*.cpp
        lib/base/{failure,machine,thread_pool}.cpp)
      seeds=($'a,b,\n"x""y","-1,5",NA,\nz,2e3,inf,\n' $'1.234,5;1 000;7\n' $'# t\n 3  1\t2\n') ;;
    *) echo "There is no fuzzer named $1." >&2 && exit 2 ;;
  esac
}

for name in "${names[@]}"; do
  describe "$name"
  folder=build-fuzz/$name
  mkdir -p "$folder/corpus"
  for i in "${!seeds[@]}"; do printf %s "${seeds[i]}" >"$folder/corpus/seed$i"; done
  clang++-19 -std=c++20 -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -Ilib -Ilib/include -Itools \
    -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
    "tests/fuzz/$name.cpp" "${sources[@]}" -o "$folder/fuzz"
  "$folder/fuzz" -max_total_time="$seconds" -max_len=400 -timeout=10 -verbosity=0 \
    -print_funcs=0 -print_final_stats=1 -artifact_prefix="$folder/" "$folder/corpus"
done
