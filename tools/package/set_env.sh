# shellcheck shell=bash
# Source this, and a project for the vendor's compiler builds for aivsim. It changes only this shell's variables.
ASCEND_HOME_PATH=$(cd "$(dirname "${BASH_SOURCE[0]:-$0}")" && pwd)
export ASCEND_HOME_PATH ASCEND_TOOLKIT_HOME=$ASCEND_HOME_PATH ASCEND_CANN_PACKAGE_PATH=$ASCEND_HOME_PATH
export PATH=$ASCEND_HOME_PATH/bin:$PATH
export CMAKE_PREFIX_PATH=$ASCEND_HOME_PATH${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
export LIBRARY_PATH=$ASCEND_HOME_PATH/lib64${LIBRARY_PATH:+:$LIBRARY_PATH}
export LD_LIBRARY_PATH=$ASCEND_HOME_PATH/lib64${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
