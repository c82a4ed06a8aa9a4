"""A kernel from the wheel runs on a Vulkan driver, such as lavapipe."""

import array

import pytest

import spirant

KERNEL = """#version 450
layout(local_size_x = 4) in;
layout(set = 0, binding = 5) buffer Data { float values[]; };
void main() { uint i = gl_GlobalInvocationID.x; values[i] = values[i] * SCALE + i; }
"""


def run_kernel(module: bytes, binding: int, data: bytes) -> bytes:
    """Runs one workgroup on one buffer. The end of the process frees what it makes."""
    try:
        import vulkan as vk
    except OSError as error:
        pytest.skip(f"there is no Vulkan loader: {error}")

    instance = vk.vkCreateInstance(vk.VkInstanceCreateInfo(), None)
    hardware = vk.vkEnumeratePhysicalDevices(instance)[0]
    queues = [vk.VkDeviceQueueCreateInfo(queueFamilyIndex=0, pQueuePriorities=[1.0])]
    device = vk.vkCreateDevice(hardware, vk.VkDeviceCreateInfo(pQueueCreateInfos=queues), None)

    info = vk.VkBufferCreateInfo(size=len(data), usage=vk.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)
    buffer = vk.vkCreateBuffer(device, info, None)
    wanted = vk.VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | vk.VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
    kinds = vk.vkGetPhysicalDeviceMemoryProperties(hardware)
    kind = next(i for i in range(32) if kinds.memoryTypes[i].propertyFlags & wanted == wanted)
    size = vk.vkGetBufferMemoryRequirements(device, buffer).size
    info = vk.VkMemoryAllocateInfo(allocationSize=size, memoryTypeIndex=kind)
    memory = vk.vkAllocateMemory(device, info, None)
    vk.vkBindBufferMemory(device, buffer, memory, 0)
    mapped = vk.vkMapMemory(device, memory, 0, len(data), 0)
    mapped[:] = data

    storage = vk.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
    stage = vk.VK_SHADER_STAGE_COMPUTE_BIT
    slot = vk.VkDescriptorSetLayoutBinding(binding, storage, 1, stage)
    info = vk.VkDescriptorSetLayoutCreateInfo(pBindings=[slot])
    set_layouts = [vk.vkCreateDescriptorSetLayout(device, info, None)]
    info = vk.VkDescriptorPoolCreateInfo(
        maxSets=1, pPoolSizes=[vk.VkDescriptorPoolSize(storage, 1)]
    )
    pool = vk.vkCreateDescriptorPool(device, info, None)
    info = vk.VkDescriptorSetAllocateInfo(descriptorPool=pool, pSetLayouts=set_layouts)
    sets = vk.vkAllocateDescriptorSets(device, info)
    whole = [vk.VkDescriptorBufferInfo(buffer, 0, len(data))]
    write = vk.VkWriteDescriptorSet(
        dstSet=sets[0], dstBinding=binding, descriptorType=storage, pBufferInfo=whole
    )
    vk.vkUpdateDescriptorSets(device, 1, [write], 0, None)

    info = vk.VkShaderModuleCreateInfo(codeSize=len(module), pCode=module)
    shader = vk.vkCreateShaderModule(device, info, None)
    info = vk.VkPipelineLayoutCreateInfo(pSetLayouts=set_layouts)
    layout = vk.vkCreatePipelineLayout(device, info, None)
    entry = vk.VkPipelineShaderStageCreateInfo(stage=stage, module=shader, pName="main")
    info = vk.VkComputePipelineCreateInfo(stage=entry, layout=layout)
    pipeline = vk.vkCreateComputePipelines(device, vk.VK_NULL_HANDLE, 1, [info], None)[0]

    pool = vk.vkCreateCommandPool(device, vk.VkCommandPoolCreateInfo(queueFamilyIndex=0), None)
    info = vk.VkCommandBufferAllocateInfo(commandPool=pool, commandBufferCount=1)
    commands = vk.vkAllocateCommandBuffers(device, info)[0]
    point = vk.VK_PIPELINE_BIND_POINT_COMPUTE
    vk.vkBeginCommandBuffer(commands, vk.VkCommandBufferBeginInfo())
    vk.vkCmdBindPipeline(commands, point, pipeline)
    vk.vkCmdBindDescriptorSets(commands, point, layout, 0, 1, sets, 0, None)
    vk.vkCmdDispatch(commands, 1, 1, 1)
    vk.vkEndCommandBuffer(commands)

    queue = vk.vkGetDeviceQueue(device, 0, 0)
    vk.vkQueueSubmit(queue, 1, [vk.VkSubmitInfo(pCommandBuffers=[commands])], vk.VK_NULL_HANDLE)
    vk.vkQueueWaitIdle(queue)
    return bytes(mapped)


def test_a_kernel_computes_what_its_source_says() -> None:
    module = spirant.compile(KERNEL, stage="comp", defines={"SCALE": 0.5}, optimize="performance")
    binding = spirant.reflect(module)["ssbos"][0]["binding"]
    result = run_kernel(module, binding, array.array("f", [2, 4, 6, 8]).tobytes())
    assert array.array("f", result).tolist() == [1, 3, 5, 7]
